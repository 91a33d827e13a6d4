package shared

import (
	"math"

	"wwn/brain/internal/dn"
	"wwn/brain/internal/retina"
	"wwn/scene"
)

// Inspect computes what the area otherwise spares itself: every name's response
// at every place. It does so at one size for each name, the expected or else the
// taught one, and changes nothing that the area remembers or attends to.
func (y *Y) Inspect(f *scene.Frame, z dn.Z, alpha float32, types int) *dn.Attention {
	const across = 64
	y.frame, y.z, y.alpha = f, z, max(alpha, leastAlpha)
	y.retina.Adapt(&y.impression, f)
	a := dn.NewAttention(scene.Whole, across, min(max(int(across/f.Aspect()), 1), 2*across), types)
	for tm := dn.None + 1; tm < types; tm++ {
		group := y.connected(tm)
		if len(group) == 0 {
			continue
		}
		size := math.Sqrt(group[0].Smallest * group[0].Largest)
		expected := z.SM == dn.Emergent && z.Type == tm
		if expected {
			size = math.Sqrt(z.Box.Area())
		}
		const finest = 0.08 // bounds the columns
		middle := column{float64(f.Width()) / 2, float64(f.Height()) / 2, cellFor(f, max(size, finest))}
		reachX, reachY := int(middle.x/middle.cell)+1, int(middle.y/middle.cell)+1
		if at, _ := columnOf(f, z.Box); expected { // so that one column is right on the thing
			middle = middle.moved(math.Remainder((at.x-middle.x)/middle.cell, 1), math.Remainder((at.y-middle.y)/middle.cell, 1))
		}
		s := y.look(middle, reachX, reachY, fine, group)
		shapes := make([]float32, len(s.centres))
		for _, n := range group {
			for i, match := range y.matcher.match(&n.Shape, s.view, s.centres) {
				shapes[i] = max(shapes[i], match-n.handicap())
			}
		}
		for i, shape := range shapes {
			at, colour := middle.moved(s.offset(i)), float32(0)
			if shape > holdAbove { // colour is the dear part, and could only lower the rest further
				y.retina.Palette(&y.palette, f, at.box(f, group[0].Aspect), retina.FineSamples)
				for _, n := range group {
					colour = max(colour, n.colour(&y.palette))
				}
			}
			a.Note(at.box(f, 0).Grown(1/math.Sqrt(objectCells)), tm, shape*colour, max(y.topDown(group[0], at), 0), alpha)
		}
	}
	return a
}
