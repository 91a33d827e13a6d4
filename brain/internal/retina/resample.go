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

// A frame has a plane of brightness (Y), and two of colour (Cb and Cr) at half its size.
const (
	Luma Channel = iota
	Blue
	Red
)

// Resampler scales windows of a frame. It holds scratch memory only.
type Resampler struct {
	across, down axis
	// filtered is the output of either pass, and transposed is the input of the second.
	filtered, transposed []float32
}

// Resample fills dst with cols by rows samples of a window, from 0 to 1, under
// a triangle filter that is as wide as it takes not to alias. Both sizes are multiples of 4.
//
// Filtering down the rows is what vectorises, so the picture is filtered that
// way twice, and turned on its side in between.
func (r *Resampler) Resample(dst []float32, cols, rows int, f *scene.Frame, c Channel, w Window) {
	plane, width := f.Y, f.YStride
	if c != Luma {
		plane = [...][]byte{Blue: f.Cb, Red: f.Cr}[c]
		width = f.CStride
		w = Window{w.Left / 2, w.Top / 2, w.Width / 2, w.Height / 2}
	}
	r.across.placeSamples(w.Left, w.Width, cols, width)
	r.down.placeSamples(w.Top, w.Height, rows, len(plane)/width)
	firstCol := r.across.first
	usedCols := r.across.last - firstCol + 1
	paddedCols := roundUpTo4(usedCols)
	r.down.makeFilters(0, width, 1.0/255)
	r.across.makeFilters(firstCol, rows, 1)
	r.filtered = vec.Sized(r.filtered, rows*max(paddedCols, cols))
	r.transposed = vec.Sized(r.transposed, rows*paddedCols)
	for y := range rows {
		vec.FilterBytes(r.filtered[y*paddedCols:][:usedCols], plane[firstCol:], r.down.filter(y))
	}
	vec.Transpose(r.transposed, r.filtered, rows, paddedCols)
	for x := range cols {
		vec.Filter(r.filtered[x*rows:][:rows], r.transposed, r.across.filter(x))
	}
	vec.Transpose(dst, r.filtered, cols, rows)
}

func roundUpTo4(n int) int { return (n + 3) &^ 3 }

// Moved returns the window shifted by some pixels.
func (w Window) Moved(by scene.Point) Window {
	return Window{w.Left + by.X, w.Top + by.Y, w.Width, w.Height}
}
