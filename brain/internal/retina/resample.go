// Package retina turns part of a frame into what Y's neurons receive.
package retina

import (
	"math"

	"wwn/brain/internal/vec"
	"wwn/scene"
)

// Window is a rectangle in a frame's pixels. It may reach outside the frame,
// where the edge pixels repeat.
type Window struct{ Left, Top, Width, Height float64 }

// Channel is one of a frame's planes.
type Channel int

// A frame's planes.
const (
	Luma Channel = iota
	Blue
	Red
)

// Resampler scales windows of a frame. It holds scratch memory only.
type Resampler struct {
	taps       []vec.Tap
	one, other []float32
}

// Resample fills dst with cols by rows samples of a window, from 0 to 1, under
// a triangle filter that is as wide as it takes not to alias. Both sizes are multiples of 4.
//
// Filtering down the rows is what vectorises, so the picture is filtered that
// way twice, and turned on its side in between.
func (r *Resampler) Resample(dst []float32, cols, rows int, f *scene.Frame, c Channel, w Window) {
	plane, width := f.Y, f.YStride
	if c != Luma {
		plane, width = [...][]byte{Blue: f.Cb, Red: f.Cr}[c], f.CStride
		w = Window{w.Left / 2, w.Top / 2, w.Width / 2, w.Height / 2}
	}
	across := axis{w.Left, w.Width / float64(cols), width}
	down := axis{w.Top, w.Height / float64(rows), len(plane) / width}
	first, _ := across.reach(0)
	_, last := across.reach(cols - 1)
	used := last - first + 1
	padded := (used + 3) &^ 3

	r.one, r.other = vec.Sized(r.one, rows*max(padded, cols)), vec.Sized(r.other, rows*padded)
	for y := range rows {
		r.taps = down.taps(r.taps, y, 0, width, 1.0/255)
		vec.FilterBytes(r.one[y*padded:][:used], plane[first:], r.taps)
	}
	vec.Transpose(r.other, r.one, rows, padded)
	for x := range cols {
		r.taps = across.taps(r.taps, x, first, rows, 1)
		vec.Filter(r.one[x*rows:][:rows], r.other, r.taps)
	}
	vec.Transpose(dst, r.one, cols, rows)
}

// mostTaps bounds the pixels that a sample reads along each axis. A wider filter takes every second or third, which is ample against noise.
const mostTaps = 8

// axis places samples along one side of a plane.
type axis struct {
	start, step float64 // pixels
	size        int
}

// sample returns where sample i is centred, counting pixels by their centres, and how far its filter reaches.
func (a axis) sample(i int) (centre, radius float64) {
	return min(max(a.start+(float64(i)+0.5)*a.step-0.5, 0), float64(a.size-1)), max(a.step, 1)
}

// reach returns the first and last pixel under sample i.
func (a axis) reach(i int) (first, last int) {
	centre, radius := a.sample(i)
	return max(int(math.Floor(centre-radius))+1, 0), min(int(math.Ceil(centre+radius))-1, a.size-1)
}

// taps returns sample i's filter, for pixels that lie stride apart from pixel origin on.
func (a axis) taps(taps []vec.Tap, i, origin, stride int, gain float32) []vec.Tap {
	centre, radius := a.sample(i)
	first, last := a.reach(i)
	taps = taps[:0]
	var sum float32
	skip := (last-first)/mostTaps + 1
	for p := first + (last-first)%skip/2; p <= last; p += skip {
		weight := float32(radius - math.Abs(float64(p)-centre))
		taps = append(taps, vec.Tap{Offset: int32((p - origin) * stride), Weight: weight})
		sum += weight
	}
	gain /= sum
	for t := range taps {
		taps[t].Weight *= gain
	}
	return taps
}
