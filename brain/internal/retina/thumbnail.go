package retina

import (
	"wwn/brain/internal/vec"
	"wwn/scene"
)

const thumbnailSide = 8

// ThumbnailSize is the number of values in a thumbnail, which is a very coarse picture of a frame's brightness.
const ThumbnailSize = thumbnailSide * thumbnailSide

const (
	// usualLight is the mean brightness, from 0 to 1, under which a frame has the retina's floors lowered.
	usualLight = 0.4
	// mostDimness is the largest factor by which the floors are lowered. More sees in the dark, and sees noise.
	mostDimness = 3
)

// Adapt sets the retina to a frame's light. It fills dst with the frame's thumbnail, at zero mean and unit length.
func (r *Retina) Adapt(dst *[ThumbnailSize]float32, f *scene.Frame) {
	// Each value of the thumbnail is the sum of a square block of samples.
	const blockSide = 4
	const samples = blockSide * thumbnailSide
	var xs [samples]int
	for i := range xs {
		xs[i] = (2*i + 1) * f.Width() / (2 * samples)
	}
	var sums [ThumbnailSize]int
	total := 0
	for j := range samples {
		y := (2*j + 1) * f.Height() / (2 * samples)
		row := f.Y[y*f.YStride:]
		for i, x := range xs {
			luma := int(row[x])
			sums[j/blockSide*thumbnailSide+i/blockSide] += luma
			total += luma
		}
	}
	timesDarker := usualLight * 255 * samples * samples / float32(total+1)
	r.dimness = min(max(timesDarker, 1), mostDimness) - 1
	for i, sum := range sums {
		dst[i] = float32(sum*ThumbnailSize - total)
	}
	vec.Mix(dst[:], dst[:], 1/(vec.Norm(dst[:])+1), 0)
}
