// Package retina turns part of a frame into what Y's neurons receive.
package retina

import (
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
	across, down axis
	one, other   []float32
}

// stripRows are resampled at a time, so that the scratch memory stays in a core's cache.
const stripRows = 96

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
	r.across.lay(w.Left, w.Width, cols, width)
	r.down.lay(w.Top, w.Height, rows, len(plane)/width)
	first, used := r.across.first, r.across.last-r.across.first+1
	padded := (used + 3) &^ 3
	r.down.weigh(0, width, 1.0/255)
	for top, weighed := 0, 0; top < rows; top += stripRows {
		high := min(rows-top, stripRows)
		if high != weighed {
			weighed = high
			r.across.weigh(first, high, 1)
		}
		r.one, r.other = vec.Sized(r.one, high*max(padded, cols)), vec.Sized(r.other, high*padded)
		for y := range high {
			vec.FilterBytes(r.one[y*padded:][:used], plane[first:], r.down.filter(top+y))
		}
		vec.Transpose(r.other, r.one, high, padded)
		for x := range cols {
			vec.Filter(r.one[x*high:][:high], r.other, r.across.filter(x))
		}
		vec.Transpose(dst[top*cols:], r.one, cols, high)
	}
}
