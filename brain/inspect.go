package brain

import (
	"wwn/brain/internal/dn"
	"wwn/scene"
)

// Attention is Y's bottom-up, top-down and combined response over a frame.
// Its Types begin with "no object", and go on in the order of the labels.
type Attention = dn.Attention

// Inspect returns how Y responds all over a frame, under the expectation and goal
// that stand. It costs about as much as a search, and changes nothing.
func (b *Brain) Inspect(f *scene.Frame) *Attention {
	z := b.live.z
	if z.Teach {
		z = b.live.emergent
	}
	return b.y.Inspect(f, z, float32(b.parameters.Alpha), len(b.labels))
}

// ViewCount counts one name's Y neurons.
type ViewCount = dn.Views

// ViewCounts returns one for each name, in the order of the labels.
func (b *Brain) ViewCounts() []ViewCount { return b.y.Views(len(b.labels))[1:] }

// Views returns how many Y neurons a teacher has given each name, in the order of the labels.
func (b *Brain) Views() []int {
	views := []int{}
	for _, count := range b.ViewCounts() {
		views = append(views, count.FromTeacher)
	}
	return views
}
