package shared

import (
	"time"

	"wwn/brain/internal/dn"
	"wwn/scene"
)

const (
	studyEvery   = 500 * time.Millisecond // of teaching; each time costs a search
	decoyAbove   = 0.38                   // match from which something else in a taught frame is learned as background
	twinAbove    = 0.8                    // and from which it is taken for a second one of the thing
	decoyOverlap = 0.25                   // with the taught box, from which it is the thing itself
)

// study learns the rest of a taught frame. Whatever else in it would pass for
// the thing is background, and gets a neuron that votes for no object. Half of
// that concept's neurons are left for the teacher's own "not that".
func (y *Y) study(tm int, box scene.Box) {
	y.studied, y.z = y.frame.Taken, dn.Z{TM: dn.Imposed, Type: tm}
	for _, g := range y.search() {
		c := y.examine(g)
		decoy := c.tm == tm && c.taught >= decoyAbove && c.taught < twinAbove && c.at.box(y.frame, c.aspect).Overlap(box) < decoyOverlap
		if decoy && len(y.connected(dn.None)) < mostViews(dn.None)/2 {
			y.pool = append(y.pool, newNeuron(c.aspect))
			y.learn(y.pool[len(y.pool)-1], dn.None, c.at, c.aspect)
		}
	}
}

// unsee learns that nothing is in the frame: whatever Y would claim of its own accord is wrong.
func (y *Y) unsee() (out dn.Y) {
	const mostClaims = 8
	for range mostClaims {
		y.z = dn.Z{}
		c, ok := y.attend()
		if !ok {
			break
		}
		out = y.teach(c.at, c.aspect, dn.None, false)
	}
	out.Votes = nil
	return out
}
