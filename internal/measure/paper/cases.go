package paper

import (
	"image"
	"image/draw"
	"math/rand/v2"
	"slices"
	"time"

	"wwn/brain"
	"wwn/scene"
)

// zoom is the pixels of a frame along one pixel of X. At 2, each pixel of X has a colour sample of its own.
const zoom = 2

// trial is one of the paper's cases: an object at a scale and a place, in pixels of X.
type trial struct {
	object, scale int
	corner        image.Point
	view          int
	background    int
	behind        image.Point // the corner of the part of the background that shows
}

// studio composes cases from the training or the test half of the pictures.
type studio struct {
	sizes       brain.FixedSettings
	labels      []string
	views       [][]Pictures // by object and scale
	backgrounds Pictures
}

func newStudio(e *Experiment, odd int) *studio {
	s := &studio{sizes: e.Brain, backgrounds: e.Backgrounds.half(odd)}
	for _, object := range e.Objects {
		var scales []Pictures
		for scale := s.sizes.Smallest; scale <= s.sizes.Largest; scale++ {
			var views Pictures
			for _, picture := range object.half(odd) {
				views = append(views, scaled(picture, image.Pt(zoom*scale, zoom*scale)))
			}
			scales = append(scales, views)
		}
		s.labels, s.views = append(s.labels, object.Label), append(s.views, scales)
	}
	return s
}

// sweeps returns every case once. Each object at each scale sweeps smoothly
// over every place, and the sweeps come in random order.
func (s *studio) sweeps(dice *rand.Rand, drifting bool) []trial {
	var sweeps [][]trial
	for object := range s.labels {
		for scale := s.sizes.Smallest; scale <= s.sizes.Largest; scale++ {
			sweeps = append(sweeps, s.sweep(object, scale, dice, drifting))
		}
	}
	dice.Shuffle(len(sweeps), func(i, j int) { sweeps[i], sweeps[j] = sweeps[j], sweeps[i] })
	return slices.Concat(sweeps...)
}

// sweep snakes from a random corner along rows or columns, a pixel at a time,
// while the object turns through its views and the background drifts or changes.
func (s *studio) sweep(object, scale int, dice *rand.Rand, drifting bool) (sweep []trial) {
	n, path := s.sizes.Side-scale+1, dice.IntN(8)
	t := trial{object: object, scale: scale, view: dice.IntN(1000)}
	s.changeBackground(&t, dice)
	drift := image.Pt(2*dice.IntN(2)-1, 2*dice.IntN(2)-1)
	for i := range n * n {
		x, y := i%n, i/n
		if y%2 != path&1 {
			x = n - 1 - x
		}
		if path&2 != 0 {
			y = n - 1 - y
		}
		if path&4 != 0 {
			x, y = y, x
		}
		t.corner, t.view, t.behind = image.Pt(x, y), t.view+1, t.behind.Add(drift)
		if !drifting {
			s.changeBackground(&t, dice)
		}
		sweep = append(sweep, t)
	}
	return sweep
}

func (s *studio) changeBackground(t *trial, dice *rand.Rand) {
	t.background, t.behind = dice.IntN(len(s.backgrounds)), image.Pt(dice.IntN(1<<16), dice.IntN(1<<16))
}

// bounce folds a count into 0 to n-1, going to and fro.
func bounce(count, n int) int {
	if n < 2 {
		return 0
	}
	period := 2 * (n - 1)
	count = (count%period + period) % period
	return min(count, period-count)
}

// box returns where a case's object is, in fractions of the frame.
func (s *studio) box(t trial) scene.Box {
	side := float64(s.sizes.Side)
	return scene.Box{X: float64(t.corner.X) / side, Y: float64(t.corner.Y) / side, W: float64(t.scale) / side, H: float64(t.scale) / side}
}

// camera films cases. The brain reads a frame one tick after it is given, so two take turns.
type camera struct {
	canvas *image.RGBA
	frames [2]scene.Frame
	next   int64
}

func (c *camera) film(s *studio, t trial) *scene.Frame {
	if c.canvas == nil {
		c.canvas = image.NewRGBA(image.Rect(0, 0, zoom*s.sizes.Side, zoom*s.sizes.Side))
	}
	background, views := s.backgrounds[t.background], s.views[t.object][t.scale-s.sizes.Smallest]
	room := background.Rect.Max.Sub(c.canvas.Rect.Max)
	draw.Draw(c.canvas, c.canvas.Rect, background, image.Pt(bounce(t.behind.X, room.X+1), bounce(t.behind.Y, room.Y+1)), draw.Src)
	view := views[bounce(t.view, len(views))]
	draw.Draw(c.canvas, view.Rect.Add(t.corner.Mul(zoom)), view, image.Point{}, draw.Over)
	f := &c.frames[c.next%2]
	_ = f.Set(c.canvas) // Every side that the settings allow gives a size that a frame may have.
	f.Number, f.Taken = c.next, time.Duration(c.next)*time.Second/30
	c.next++
	return f
}
