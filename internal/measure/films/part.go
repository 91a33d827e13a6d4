package films

import (
	"math"

	"wwn/scene"
)

// shape is the look of one part of a creature: a textured disc or rounded square that may taper.
type shape struct {
	skin     *texture
	isSquare bool
	taper    float64 // taper is the share by which its right end is thicker than its middle.
}

// part is a shape as it lies in one frame.
type part struct {
	shape
	place transform // place takes the unit disc to the picture.
	bend  float64   // bend is how far its ends curl down, in half thicknesses.
	// A part is drawn unless it has no skin, and is inside the true box if it is the creature's own.
	isOwn bool
}

// lighting is how one creature's skin appears in one frame.
type lighting struct {
	gain  float32
	slope float32 // slope is how much brighter its right side is.
	rim   float32 // rim is how much darker its edges are.
	slide float32 // slide is how far its skin has moved round it as it turns, in the skin's pixels.
	grain float32 // grain is the skin's pixels in a part's radius.
	dye   colour
}

// bounds is a rectangle in pixels.
type bounds struct{ left, top, right, bottom float64 }

var noBounds = bounds{math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1)}

func (b bounds) joined(o bounds) bounds {
	return bounds{min(b.left, o.left), min(b.top, o.top), max(b.right, o.right), max(b.bottom, o.bottom)}
}

func (b bounds) box() scene.Box {
	return scene.Box{X: b.left / Width, Y: b.top / Height, W: (b.right - b.left) / Width, H: (b.bottom - b.top) / Height}
}

// bounds returns the upright rectangle round the part.
func (p part) bounds() bounds {
	const points = 24
	all := noBounds
	for i := range points {
		v, u := math.Sincos(2 * math.Pi * float64(i) / points)
		if p.isSquare {
			radius := math.Pow(p.level(u, v), 1.0/8)
			u, v = u/radius, v/radius
		}
		x, y := p.place.apply(u, v*(1+p.taper*u)+p.bend*u*u)
		all = all.joined(bounds{x, y, x, y})
	}
	return all
}

// level is under 1 inside the shape, and 1 on its edge.
func (s shape) level(u, v float64) float64 {
	u, v = u*u, v*v
	if s.isSquare {
		u, v = u*u, v*v
		u, v = u*u, v*v
	}
	return u + v
}

// canvas is a picture being drawn, with the share of each pixel that shows the film's star.
type canvas struct {
	pixels [Width * Height]colour
	mask   [Width * Height]float32
}

// cover calls paint for each pixel under the part, with its place in the part and the share of it that is covered.
func (p part) cover(paint func(pixel int, u, v, share float32)) {
	b, toPart := p.bounds(), p.place.inverse()
	sharpness := min(math.Hypot(p.place.a, p.place.c), math.Hypot(p.place.b, p.place.d)) / 2
	if p.isSquare {
		sharpness /= 3
	}
	for y := max(int(b.top)-1, 0); y < min(int(b.bottom)+2, Height); y++ {
		for x := max(int(b.left)-1, 0); x < min(int(b.right)+2, Width); x++ {
			u, v := toPart.apply(float64(x)+0.5, float64(y)+0.5)
			v = (v - p.bend*u*u) / max(1+p.taper*u, 0.1)
			if share := 0.5 + (1-p.level(u, v))*max(sharpness, 0.7); share > 0 {
				paint(y*Width+x, float32(u), float32(v), float32(min(share, 1)))
			}
		}
	}
}

// draw paints a part. Only the star's own parts enter the mask, and any other hides what is there.
func (c *canvas) draw(p part, light lighting, isStar bool) {
	var inMask float32
	if isStar && p.isOwn {
		inMask = 1
	}
	p.cover(func(pixel int, u, v, share float32) {
		c.mask[pixel] += share * (inMask - c.mask[pixel])
		if p.skin == nil {
			return
		}
		round := u * (1 + 0.4*u*u) // Skin near the edge is seen at a slant.
		shade := light.gain * (1 + light.slope*u) * (1 - light.rim*(u*u+v*v))
		skin := p.skin.at(round*light.grain+light.slide, v*light.grain).dyed(light.dye)
		c.pixels[pixel] = c.pixels[pixel].towards(skin.times(shade), share)
	})
}

// darken casts a shadow in the form of a part.
func (c *canvas) darken(p part, depth float32) {
	p.cover(func(pixel int, _, _, share float32) { c.pixels[pixel] = c.pixels[pixel].times(1 - depth*share) })
}
