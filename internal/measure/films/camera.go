package films

import (
	"image/color"
	"math"

	"wwn/scene"
)

// camera is how a film is shot, with the faults of a real one.
type camera struct {
	pan, tilt, zoom, roll wave
	shakes                [2]wave
	pursuit               float64 // pursuit is the share of the star's movement that the camera follows.

	exposure, warmth wave
	gains            colour
	// From jumpAt on, the gains are multiplied by jump, as when a lamp is switched on.
	jumpAt float64
	jump   colour

	shutter  float64 // shutter is how long each frame is exposed, in seconds.
	softness float32 // softness is the share of a pixel that the lens gives to each neighbour.
	isGrey   bool
	noise    []float32
}

func (d dice) camera(seconds float64) *camera {
	sway, shake, drift := d.oneOf(0, 0, 10, 40, 80), d.oneOf(0, 0, 0.7, 3, 9), d.oneOf(0, 0.05, 0.2, 0.5)
	c := &camera{
		pan: d.wave(sway, 0.3, 2), tilt: d.wave(sway/3, 0.3, 2), zoom: d.wave(d.upTo(sway/250), 0.3, 2), roll: d.wave(d.upTo(sway/600), 0.3, 2),
		shakes:   [2]wave{d.wave(shake, 5, 14), d.wave(shake, 5, 14)},
		exposure: d.wave(drift, 0.3, 2.4), warmth: d.wave(drift/3, 0.3, 2.4),
		gains:  undyed.times(float32(d.oneOf(1, 1, 1, 0.7, 0.35))),
		jumpAt: d.between(0, 6*seconds), jump: d.lightChange(),
		shutter: d.oneOf(0, 0, 0, 0, 0.02), softness: float32(d.between(0.03, 0.27)), isGrey: d.chance(0.15),
		noise: make([]float32, 2*Width*Height),
	}
	if sway > 0 {
		c.pursuit = d.oneOf(0, 0.5, 0.9)
	}
	deviation := d.ratioBetween(0.4, 5)
	for i := range c.noise {
		c.noise[i] = float32(d.normal(deviation))
	}
	return c
}

// lightChange returns the gains that another lamp or white balance would bring.
func (d dice) lightChange() colour {
	warmth := d.normal(0.2)
	return colour{float32(math.Exp(warmth)), 1, float32(math.Exp(-warmth))}.times(float32(math.Exp(d.normal(0.25))))
}

// view returns the transform from the scene to the picture. Things at a greater nearness pass by faster, and the wall's is 1.
func (c *camera) view(star *actor, seconds, nearness float64) transform {
	zoom := math.Exp(c.zoom.at(seconds))
	view := identity.moved(Width/2+c.shakes[0].at(seconds), Height/2+c.shakes[1].at(seconds))
	view = view.turned(c.roll.at(seconds)).scaled(zoom, zoom)
	x := c.pan.at(seconds) + c.pursuit*star.across.at(seconds)
	y := c.tilt.at(seconds) + c.pursuit*star.down.at(seconds)
	return view.moved(-nearness*x, -nearness*y)
}

// develop turns a drawn picture into a frame. The noise starts at an offset, which must differ from frame to frame.
func (c *camera) develop(f *scene.Frame, pixels *[Width * Height]colour, seconds float64, noiseOffset int) {
	warmth := float32(math.Exp(c.warmth.at(seconds)))
	gains := colour{c.gains.r * warmth, c.gains.g, c.gains.b / warmth}.times(float32(math.Exp(c.exposure.at(seconds))))
	if seconds >= c.jumpAt {
		gains = gains.dyed(c.jump)
	}
	soften(pixels[:], 1, c.softness)
	soften(pixels[:], Width, c.softness)
	noise := c.noise[noiseOffset%(Width*Height-2):]
	level := func(v float32) uint8 { return uint8(min(max(int32(v), 0), 255)) }
	f.Resize(Width, Height)
	for y := range Height {
		for x := range Width {
			i := y*Width + x
			p := pixels[i]
			luma, cb, cr := color.RGBToYCbCr(level(p.r*gains.r+noise[i+1]), level(p.g*gains.g+noise[i]), level(p.b*gains.b+noise[i+2]))
			if c.isGrey {
				cb, cr = 128, 128
			}
			f.Y[i], f.Cb[y/2*f.CStride+x/2], f.Cr[y/2*f.CStride+x/2] = luma, cb, cr
		}
	}
}

// soften blurs each pixel with those that are a step before and after it.
func soften(pixels []colour, step int, share float32) {
	for i := range len(pixels) - step {
		pixels[i] = pixels[i].towards(pixels[i+step], share)
	}
	for i := len(pixels) - 1; i >= step; i-- {
		pixels[i] = pixels[i].towards(pixels[i-step], share)
	}
}
