package shared

import (
	"wwn/brain/internal/retina"
	"wwn/brain/internal/vec"
)

const (
	cutBelow  = 0.72 // likeness of two frames under which the second is of another scene
	cutCredit = 0.3  // the most that a hold has left after that
)

// cuts notices that the whole picture has changed.
type cuts struct {
	last [retina.ThumbnailSize]float32
	just bool // in this frame
}

// noticeCut distrusts the expectation after a cut, and searches anew. What the head's own turn changes is no cut.
func (y *Y) noticeCut() {
	changed := vec.Dot(y.cuts.last[:], y.impression[:]) < cutBelow
	if y.cuts = (cuts{y.impression, changed && !y.z.Turned}); changed {
		y.sweep.renew()
	}
	if y.cuts.just {
		y.grip.credit, y.others.n = min(y.grip.credit, cutCredit), 0
	}
}
