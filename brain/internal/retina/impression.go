package retina

import (
	"wwn/brain/internal/vec"
	"wwn/scene"
)

const impressionSide = 8

// ImpressionSize is the length of an impression.
const ImpressionSize = impressionSide * impressionSide

// A frame that is darker than usualLight has the retina's floors lowered, by mostDimness at most.
const usualLight, mostDimness = 0.4, 3

// Adapt sets the retina to a frame's light. It fills dst with how the frame's
// brightness is laid out, very coarsely, with zero mean and unit length.
func (r *Retina) Adapt(dst *[ImpressionSize]float32, f *scene.Frame) {
	const samples = 4 * impressionSide // along each side
	var xs [samples]int
	for i := range xs {
		xs[i] = (2*i + 1) * f.Width() / (2 * samples)
	}
	var sums [ImpressionSize]int
	total := 0
	for j := range samples {
		row := f.Y[(2*j+1)*f.Height()/(2*samples)*f.YStride:]
		for i, x := range xs {
			sums[j/4*impressionSide+i/4], total = sums[j/4*impressionSide+i/4]+int(row[x]), total+int(row[x])
		}
	}
	r.dimness = min(max(usualLight*255*samples*samples/float32(total+1), 1), mostDimness) - 1
	for i, sum := range sums {
		dst[i] = float32(sum*ImpressionSize - total)
	}
	vec.Mix(dst[:], dst[:], 1/(vec.Norm(dst[:])+1), 0)
}
