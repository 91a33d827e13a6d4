package retina

import (
	"wwn/brain/internal/vec"
	"wwn/scene"
)

const (
	// paletteBins is the number of bins along each opponent axis.
	paletteBins = 24
	// PaletteSize is the length of a palette, which is a histogram of colours.
	PaletteSize = paletteBins * paletteBins
)

const (
	// paletteRange is the strongest colour that is told apart, as a share of the light. Wider merges pale colours.
	paletteRange = 0.45
	// paletteCore is the share of a box's sides that is taken to be the object. More takes in background.
	paletteCore = 0.75
	// paletteSide is the share of a bin that the blur gives to each neighbour. More confuses near colours.
	paletteSide = 0.2
)

// These are numbers of samples along each side of a box. More are steadier, and slower.
const (
	FineSamples   = 16 // FineSamples is for a close look.
	CoarseSamples = 13 // CoarseSamples is for a first look at a candidate.
	frameSamples  = 48 // frameSamples is for a whole frame.
)

var paletteBlur = []float32{paletteSide, 1 - 2*paletteSide, paletteSide}

// byteAsFloat holds each byte as a float. Looking one up is quicker than converting it.
var byteAsFloat = func() (table [256]float32) {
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

// Vividness returns how much of a palette is far from grey, from 0 to 1, given the share of each of its colours.
func Vividness(shares []float32) (vividness float32) {
	const halfVivid = 2 // This is a distance from grey, in bins.
	for i, share := range shares {
		across, down := float32(i%paletteBins-paletteBins/2), float32(i/paletteBins-paletteBins/2)
		squared := across*across + down*down
		vividness += share * squared / (squared + halfVivid*halfVivid)
	}
	return vividness
}

// histogram fills dst with the share of a box that has each colour, slightly blurred.
func (r *Retina) histogram(dst *[PaletteSize]float32, f *scene.Frame, box scene.Box, samples int) {
	// counts has a spare row and a spare bin at each end, for the blur to read.
	var counts, scratch [PaletteSize + 2*(paletteBins+1)]float32
	pixelOf := func(sample int, start, length float64, size int) int {
		inFrame := start + length*(float64(sample)+0.5)/float64(samples)
		return min(max(int(inFrame*float64(size)), 0), size-1)
	}
	binOf := func(colour float32) int {
		const binsPerUnit = (paletteBins - 1) / 2.0 / paletteRange
		const grey = (paletteBins + 1) / 2.0
		return min(max(int(colour*binsPerUnit+grey), 1), paletteBins-2)
	}
	var room [frameSamples]int
	xs := room[:samples]
	for i := range xs {
		xs[i] = pixelOf(i, box.X, box.W, f.Width())
	}
	share := 1 / float32(samples*samples)
	floor := 255 * colourFloor * r.light()
	for j := range samples {
		y := pixelOf(j, box.Y, box.H, f.Height())
		luma := f.Y[y*f.YStride:]
		cb, cr := f.Cb[y/2*f.CStride:], f.Cr[y/2*f.CStride:]
		for _, x := range xs {
			redGreen, blueYellow := opponents(byteAsFloat[luma[x]], byteAsFloat[cb[x>>1]]-128, byteAsFloat[cr[x>>1]]-128, floor)
			counts[(binOf(redGreen)+1)*paletteBins+binOf(blueYellow)+1] += share
		}
	}
	blur(dst[:], scratch[:], counts[:], paletteBins, paletteBlur)
}
