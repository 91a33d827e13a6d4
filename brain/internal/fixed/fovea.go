package fixed

import (
	"fmt"
	"math"

	"wwn/brain/internal/retina"
	"wwn/brain/internal/vec"
	"wwn/scene"
)

// channels are red, green and blue.
const channels = 3

// Square returns the part of a frame that X covers.
func (s *Settings) Square(f *scene.Frame) scene.Box {
	side := s.Fovea * float64(min(f.Width(), f.Height()))
	return scene.Around(scene.Whole.Centre(), side/float64(f.Width()), side/float64(f.Height()))
}

// fovea turns frames into X.
type fovea struct {
	retina.Resampler
	planes [channels][]float32
}

// look fills x with side by side pixels of red, green and blue, each from -0.5 to 0.5.
func (v *fovea) look(x []float32, side int, f *scene.Frame, square scene.Box) {
	for c := range v.planes {
		v.planes[c] = vec.Sized(v.planes[c], side*side)
		v.Resample(v.planes[c], side, side, f, retina.Channel(c), retina.WindowOf(f, square))
	}
	for i, y := range v.planes[retina.Luma] {
		y, cb, cr := y-0.5, v.planes[retina.Blue][i]-128.0/255, v.planes[retina.Red][i]-128.0/255
		*(*[channels]float32)(x[channels*i:]) = [...]float32{y + 1.402*cr, y - 0.344*cb - 0.714*cr, y + 1.772*cb}
	}
}

// spot is a square in pixels of X, by its centre and side: what LM and SM can express.
type spot struct{ x, y, scale float64 }

func (s *Settings) spotOf(f *scene.Frame, box scene.Box) spot {
	square, side, centre := s.Square(f), float64(s.Side), box.Centre()
	return spot{(centre.X - square.X) / square.W * side, (centre.Y - square.Y) / square.H * side, max(box.W/square.W, box.H/square.H) * side}
}

func (s *Settings) boxOf(square scene.Box, p spot) scene.Box {
	w, h := square.W/float64(s.Side), square.H/float64(s.Side)
	return scene.Around(scene.Point{X: square.X + p.x*w, Y: square.Y + p.y*h}, p.scale*w, p.scale*h)
}

// motorsOf returns the LM neuron, by its column and row, and the SM neuron that
// are nearest a spot. They are out of range for a spot that the motors cannot express.
func (s *Settings) motorsOf(p spot) (col, row, scale int) {
	// An odd scale is centred between two LM neurons, and takes the first whatever the rounding errors.
	nearest := func(v float64) int { return int(math.Floor(v + 0.499)) }
	first := float64(s.Smallest) / 2
	return nearest(p.x - first), nearest(p.y - first), nearest(p.scale) - s.Smallest
}

// Check returns the reason why the motors cannot express a box, if there is one.
func (y *Y) Check(f *scene.Frame, box scene.Box, _ int) error {
	s := &y.settings
	col, row, scale := s.motorsOf(s.spotOf(f, box))
	pixels := func(scale int) float64 { return float64(scale) / float64(s.Side) * s.Square(f).W * float64(f.Width()) }
	if scale < 0 || scale >= s.scales() {
		return fmt.Errorf("the box is %.0f pixels long, and a fixed brain with this fovea learns only things of %.0f to %.0f",
			max(box.W*float64(f.Width()), box.H*float64(f.Height())), pixels(s.Smallest), pixels(s.Largest))
	}
	if min(col, row) < 0 || max(col, row) >= s.places() {
		return fmt.Errorf("the box is off the fovea: a fixed brain learns only things centred within %.0f pixels of the middle, across and down", pixels(s.Side-s.Smallest)/2)
	}
	return nil
}
