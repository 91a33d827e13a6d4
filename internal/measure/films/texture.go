package films

import (
	"math"
	"slices"
)

// colour is red, green and blue, each from 0 to about 255.
type colour struct{ r, g, b float32 }

func (c colour) times(k float32) colour { return colour{c.r * k, c.g * k, c.b * k} }

// dyed returns the colour with each channel multiplied by another's.
func (c colour) dyed(o colour) colour { return colour{c.r * o.r, c.g * o.g, c.b * o.b} }

// undyed is the dye that changes nothing.
var undyed = colour{1, 1, 1}

// towards returns the colour that is a share of the way to another.
func (c colour) towards(o colour, share float32) colour {
	return colour{c.r + share*(o.r-c.r), c.g + share*(o.g-c.g), c.b + share*(o.b-c.b)}
}

// palette returns colours that have a tint in common, as those of one room or one animal do.
func (d dice) palette(count int) []colour {
	vividness := d.ratioBetween(0.05, 0.5)
	tint := [3]float64{d.normal(0.7), d.normal(0.5), d.normal(0.8)}
	colours := make([]colour, count)
	for i := range colours {
		grey := d.between(20, 225)
		channel := func(c int) float32 { return float32(min(max(grey*(1+vividness*(tint[c]+d.normal(0.6))), 0), 255)) }
		colours[i] = colour{channel(0), channel(1), channel(2)}
	}
	return colours
}

// texture is a square picture that repeats without end. Its side is a power of two.
type texture struct {
	side   int
	pixels []colour
}

// deadLeaves returns a texture of overlapping shapes of all sizes, which has the statistics of a photograph
// (Lee, Mumford and Huang, 2001). The radius of the smallest is in pixels.
func (d dice) deadLeaves(side int, colours []colour, leaves int, smallest float64) *texture {
	t := &texture{side, slices.Repeat(colours[:1], side*side)}
	radii := make([]float64, leaves)
	for i := range radii {
		radii[i] = min(smallest/math.Pow(d.between(0.0005, 1), 0.7), float64(side)/3)
	}
	slices.Sort(radii)
	variety := d.between(0.03, 0.3)
	for _, radius := range slices.Backward(radii) {
		paint := colours[d.IntN(len(colours))].times(float32(math.Exp(d.normal(variety))))
		place := identity.moved(d.between(0, float64(side)), d.between(0, float64(side)))
		place = place.turned(d.oneOf(0, math.Pi/2, d.angle()))
		t.dropLeaf(place.scaled(radius, radius*min(math.Exp(d.normal(0.9)-0.6), 1)), paint, d.chance(0.5))
	}
	t.shade(d, 2, 0.15)
	t.shade(d, 8, d.between(0, 0.15))
	t.shade(d, side/4, d.upTo(0.2))
	t.shade(d, side/2, d.upTo(0.15))
	return t
}

// dropLeaf paints the unit disc or square, under a transform.
func (t *texture) dropLeaf(place transform, paint colour, isRound bool) {
	reachX, reachY := math.Abs(place.a)+math.Abs(place.b), math.Abs(place.c)+math.Abs(place.d)
	toLeaf := place.inverse()
	for y := int(place.ty - reachY); y <= int(place.ty+reachY); y++ {
		for x := int(place.tx - reachX); x <= int(place.tx+reachX); x++ {
			u, v := toLeaf.apply(float64(x), float64(y))
			if u*u < 1 && v*v < 1 && (!isRound || u*u+v*v < 1) {
				t.pixels[t.index(x, y)] = paint
			}
		}
	}
}

// shade multiplies the texture by smooth noise that has a number of bumps along each side.
func (t *texture) shade(d dice, bumps int, depth float64) {
	noise := texture{bumps, make([]colour, bumps*bumps)}
	for i := range noise.pixels {
		noise.pixels[i].r = float32(math.Exp(d.normal(depth)))
	}
	step := float32(bumps) / float32(t.side)
	for y := range t.side {
		for x := range t.side {
			pixel := &t.pixels[y*t.side+x]
			*pixel = pixel.times(noise.at(float32(x)*step, float32(y)*step).r)
		}
	}
}

func (t *texture) index(x, y int) int { return y&(t.side-1)*t.side + x&(t.side-1) }

// at returns the colour at a place between pixels.
func (t *texture) at(x, y float32) colour {
	const positive = 4096 // This is a multiple of any side, and lets truncation round down.
	x, y = x+positive, y+positive
	left, top := int(x), int(y)
	across := x - float32(left)
	above := t.pixels[t.index(left, top)].towards(t.pixels[t.index(left+1, top)], across)
	below := t.pixels[t.index(left, top+1)].towards(t.pixels[t.index(left+1, top+1)], across)
	return above.towards(below, y-float32(top))
}
