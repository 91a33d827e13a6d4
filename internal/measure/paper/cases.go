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

// zoom is the number of a frame's pixels along one pixel of X. At 2, each pixel of X has a colour sample of its own.
const zoom = 2

// trial is one of the paper's cases: an object at a scale and a place, in pixels of X.
type trial struct {
	object, scale int
	corner        image.Point
	// view and backgroundOffset may have any value, because bounce folds them into range.
	view       int
	background int
	// backgroundOffset is the corner of the part of the background that shows.
	backgroundOffset image.Point
}

// dataset makes cases from the training or the test half of the pictures.
type dataset struct {
	sizes       brain.FixedSettings
	labels      []string
	views       [][]Pictures // The views are indexed by object, and then by scale from the smallest.
	backgrounds Pictures
}

func newDataset(e *Experiment, which split) *dataset {
	d := &dataset{sizes: e.Brain, backgrounds: e.Backgrounds.half(which)}
	for _, object := range e.Objects {
		var viewsByScale []Pictures
		for scale := d.sizes.Smallest; scale <= d.sizes.Largest; scale++ {
			var views Pictures
			for _, picture := range object.half(which) {
				views = append(views, scaled(picture, image.Pt(zoom*scale, zoom*scale)))
			}
			viewsByScale = append(viewsByScale, views)
		}
		d.labels = append(d.labels, object.Label)
		d.views = append(d.views, viewsByScale)
	}
	return d
}

// sweeps returns every case once. Each object at each scale sweeps smoothly
// over every place, and the sweeps come in random order.
func (d *dataset) sweeps(rng *rand.Rand, drifting bool) []trial {
	var sweeps [][]trial
	for object := range d.labels {
		for scale := d.sizes.Smallest; scale <= d.sizes.Largest; scale++ {
			sweeps = append(sweeps, d.sweep(object, scale, rng, drifting))
		}
	}
	shuffle(rng, sweeps)
	return slices.Concat(sweeps...)
}

func shuffle[T any](rng *rand.Rand, items []T) {
	rng.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
}

// sweep snakes from a random corner along rows or columns, a pixel at a time,
// while the object turns through its views and the background drifts or changes.
func (d *dataset) sweep(object, scale int, rng *rand.Rand, drifting bool) (sweep []trial) {
	placesAcross := d.sizes.Side - scale + 1
	orientation := rng.IntN(8)
	t := trial{object: object, scale: scale, view: rng.IntN(1000)}
	d.changeBackground(&t, rng)
	drift := image.Pt(2*rng.IntN(2)-1, 2*rng.IntN(2)-1) // The drift is one pixel along a random diagonal.
	for step := range placesAcross * placesAcross {
		t.corner = snake(step, placesAcross, orientation)
		t.view++
		t.backgroundOffset = t.backgroundOffset.Add(drift)
		if !drifting {
			d.changeBackground(&t, rng)
		}
		sweep = append(sweep, t)
	}
	return sweep
}

// snake returns a step's place on a path that winds through a square grid of the given side.
// The three bits of the orientation flip the path across, flip it down, and swap its rows for columns.
func snake(step, side, orientation int) image.Point {
	x, y := step%side, step/side
	if y%2 != orientation&1 {
		x = side - 1 - x
	}
	if orientation&2 != 0 {
		y = side - 1 - y
	}
	if orientation&4 != 0 {
		x, y = y, x
	}
	return image.Pt(x, y)
}

func (d *dataset) changeBackground(t *trial, rng *rand.Rand) {
	t.background = rng.IntN(len(d.backgrounds))
	t.backgroundOffset = image.Pt(rng.IntN(1<<16), rng.IntN(1<<16))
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
func (d *dataset) box(t trial) scene.Box {
	side := float64(d.sizes.Side)
	size := float64(t.scale) / side
	return scene.Box{X: float64(t.corner.X) / side, Y: float64(t.corner.Y) / side, W: size, H: size}
}

// renderer draws cases as frames. The brain reads a frame one tick after it is given, so two frames take turns.
type renderer struct {
	canvas    *image.RGBA
	frames    [2]scene.Frame
	nextFrame int64
}

func (r *renderer) render(d *dataset, t trial) *scene.Frame {
	if r.canvas == nil {
		r.canvas = image.NewRGBA(image.Rect(0, 0, zoom*d.sizes.Side, zoom*d.sizes.Side))
	}
	background := d.backgrounds[t.background]
	spare := background.Rect.Max.Sub(r.canvas.Rect.Max)
	offset := image.Pt(bounce(t.backgroundOffset.X, spare.X+1), bounce(t.backgroundOffset.Y, spare.Y+1))
	draw.Draw(r.canvas, r.canvas.Rect, background, offset, draw.Src)

	views := d.views[t.object][t.scale-d.sizes.Smallest]
	view := views[bounce(t.view, len(views))]
	draw.Draw(r.canvas, view.Rect.Add(t.corner.Mul(zoom)), view, image.Point{}, draw.Over)

	frame := &r.frames[r.nextFrame%2]
	_ = frame.Set(r.canvas) // Every side that the settings allow gives a size that a frame may have.
	frame.Number = r.nextFrame
	frame.Taken = time.Duration(r.nextFrame) * time.Second / 30
	r.nextFrame++
	return frame
}
