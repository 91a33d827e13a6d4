package retina

import (
	"wwn/brain/internal/vec"
	"wwn/scene"
)

const (
	paletteBins  = 24 // along each opponent axis
	frameSamples = 64 // along each side of a frame

	// PaletteSize is the length of a palette.
	PaletteSize = paletteBins * paletteBins
)

const (
	paletteRange = 0.45 // the strongest colour told apart; wider merges pale ones
	paletteCore  = 0.75 // share of a box's sides that is taken to be the object
	paletteSide  = 0.2  // share of a bin that the blur gives to each neighbour
)

// Samples along each side of a box, for a close look and for a glimpse.
const (
	Closely = 16
	Roughly = 13
)

var paletteBlur = []float32{paletteSide, 1 - 2*paletteSide, paletteSide}

// levels is each byte as a float. Looking one up is quicker than converting it.
var levels = func() (table [256]float32) {
	for i := range table {
		table[i] = float32(i)
	}
	return table
}()

// Palette fills dst with the colours in the middle of a box, wherever in it
// they are: the square root of a slightly blurred histogram, so of unit length.
func (r *Retina) Palette(dst *[PaletteSize]float32, f *scene.Frame, box scene.Box, samples int) {
	r.histogram(dst, f, box.Grown(paletteCore), samples)
	for i, share := range dst {
		if share > 0 {
			dst[i] = vec.Sqrt(share)
		}
	}
}

// Colours sets dst to 1 for each colour of a palette that is anywhere in a frame, and otherwise to 0.
func (r *Retina) Colours(dst *[PaletteSize]float32, f *scene.Frame) {
	r.histogram(dst, f, scene.Whole, frameSamples)
	for i, share := range dst {
		if share > 0 {
			dst[i] = 1
		}
	}
}

func (r *Retina) histogram(dst *[PaletteSize]float32, f *scene.Frame, box scene.Box, samples int) {
	// counts has a spare row and a spare bin at each end, for the blur to read.
	var counts, scratch [PaletteSize + 2*(paletteBins+1)]float32
	place := func(i int, start, length float64, size int) int {
		return min(max(int((start+length*(float64(i)+0.5)/float64(samples))*float64(size)), 0), size-1)
	}
	bin := func(v float32) int {
		return min(max(int(v*((paletteBins-1)/2.0/paletteRange)+(paletteBins+1)/2.0), 1), paletteBins-2)
	}
	var room [frameSamples]int
	xs, share, floor := room[:samples], 1/float32(samples*samples), 255*darkness*r.light()
	for i := range xs {
		xs[i] = place(i, box.X, box.W, f.Width())
	}
	for j := range samples {
		y := place(j, box.Y, box.H, f.Height())
		luma, cb, cr := f.Y[y*f.YStride:], f.Cb[y/2*f.CStride:], f.Cr[y/2*f.CStride:]
		for _, x := range xs {
			a, b := opponents(levels[luma[x]], levels[cb[x>>1]]-128, levels[cr[x>>1]]-128, floor)
			counts[(bin(a)+1)*paletteBins+bin(b)+1] += share
		}
	}
	blur(dst[:], scratch[:], counts[:], paletteBins, 1, paletteBlur)
}
