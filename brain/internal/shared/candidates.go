package shared

import (
	"cmp"
	"math"
	"slices"

	"wwn/brain/internal/dn"
	"wwn/brain/internal/retina"
)

const (
	// mostCandidates is the number of coarse peaks whose colour is checked, and mostExamined how many of those get a close look.
	mostCandidates = 72
	mostExamined   = 4
	// candidateAbove is the coarse match that is worth keeping.
	candidateAbove = 0.2
	// samePlace is the distance, in cells, within which a close look would find the same thing.
	samePlace = 2
)

// candidate is a peak of a neuron's coarse field.
type candidate struct {
	at    column
	by    *neuron
	match float32
}

// repeats reports whether a close look at another candidate would find what this one saw.
func (c candidate) repeats(o candidate) bool { return c.by.name == o.by.name && c.at.isNear(o.at) }

// explains reports whether another candidate is only this one's thing again, or a part of it that looks like the whole.
func (c candidate) explains(o candidate) bool {
	return o.at.isNear(c.at) || c.by.name == o.by.name && c.at.distance(o.at) < objectSide/2
}

// isNear reports whether a close look at one column would reach the other.
func (c column) isNear(o column) bool {
	return o.distance(c) < samePlace && math.Abs(math.Log(c.cell/o.cell)) < 1.5*math.Log(searchStep)
}

// leastCandidate returns the match that a candidate needs in order to be kept.
func (d *Detector) leastCandidate() float32 {
	if len(d.candidates) == mostCandidates {
		return d.candidates[mostCandidates-1].match
	}
	return candidateAbove
}

// addCandidate adds to the best so far, which are in falling order and hold each place once.
func (d *Detector) addCandidate(c candidate) {
	if c.match <= d.leastCandidate() {
		return
	}
	if (d.z.LM == dn.Imposed || d.z.SM == dn.Imposed) && d.topDown(&c.by.Neuron, c.at.box(d.frame, c.by.Aspect)) < 0 {
		return
	}
	free := slices.IndexFunc(d.candidates, func(o candidate) bool { return o.at.cell == c.at.cell && c.repeats(o) })
	if free >= 0 && d.candidates[free].match >= c.match {
		return
	}
	if free < 0 {
		if len(d.candidates) < mostCandidates {
			d.candidates = append(d.candidates, c)
		}
		free = len(d.candidates) - 1
	}
	for ; free > 0 && d.candidates[free-1].match < c.match; free-- {
		d.candidates[free] = d.candidates[free-1]
	}
	d.candidates[free] = c
}

// likeliest returns the few candidates that deserve a close look, once the colours of the best so many have been checked. None is of a known thing.
func (d *Detector) likeliest(palettes, most int, known []candidate) []candidate {
	for _, thing := range known {
		d.candidates = slices.DeleteFunc(d.candidates, thing.explains)
	}
	d.candidates = d.candidates[:min(len(d.candidates), palettes)]
	for i := range d.candidates {
		c := &d.candidates[i]
		d.takePalette(c.at.box(d.frame, c.by.Aspect), retina.CoarseSamples)
		c.match *= colourGain(d.colours.agreement(c.by))
	}
	d.work += len(d.candidates) * paletteWork
	slices.SortStableFunc(d.candidates, func(a, b candidate) int { return cmp.Compare(b.match, a.match) })
	chosen := d.candidates[:0]
	for _, c := range d.candidates {
		if len(chosen) < most && c.match >= candidateAbove && !slices.ContainsFunc(chosen, c.repeats) {
			chosen = append(chosen, c)
		}
	}
	return chosen
}
