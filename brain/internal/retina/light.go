package retina

import (
	"wwn/brain/internal/vec"
	"wwn/scene"
)

const (
	// usualLight is the mean brightness, from 0 to 1, under which a frame has the retina's floors lowered.
	usualLight = 0.4
	// mostDimness is the largest factor by which the floors are lowered. More sees in the dark, and sees noise.
	mostDimness = 3
)

// Adapt sets the retina to a frame's light.
func (r *Retina) Adapt(f *scene.Frame) {
	const samples = 32 // This is along each side.
	total := 0
	for j := range samples {
		row := f.Y[(2*j+1)*f.Height()/(2*samples)*f.YStride:]
		for i := range samples {
			total += int(row[(2*i+1)*f.Width()/(2*samples)])
		}
	}
	timesDarker := usualLight * 255 * samples * samples / float32(total+1)
	r.dimness = vec.Clamp(timesDarker, 1, mostDimness) - 1
}

// light returns the share of the usual light that the retina is adapted to.
func (r *Retina) light() float32 { return 1 / (1 + r.dimness) }
