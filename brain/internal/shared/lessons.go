package shared

import (
	"slices"
	"time"

	"wwn/brain/internal/dn"
	"wwn/scene"
)

const (
	// studyEvery is how often the rest of a taught frame is searched while lessons go on.
	studyEvery = 120 * time.Millisecond
	// twinAbove is the match from which a look-alike in a taught frame is taken for a second one of the thing.
	twinAbove = 0.8
	// backgroundWork is the least search that "nothing is here" gets. It cannot go on in the next tick, and a slow machine must not lose the lesson.
	backgroundWork = 40_000
)

// teachBox learns what a teacher says is in a box. If the frame is the live one, the tracks learn it too.
func (y *Y) teachBox(box scene.Box, tm int, isLive bool) dn.Y {
	out := y.teach(box, tm, y.tracks.typeAt(box))
	if !isLive || out.Full {
		return out
	}
	// A track that the teacher has had to put right may have guessed wrongly.
	if t := y.tracks.impose(box, tm); t != nil && t.guessing.isBroken {
		y.settleGuesses(t)
		t.guessing.isBroken = false
	}
	return out
}

// teach gives the neuron that wins a box its Hebbian update, and studies the rest of the frame.
// followedAs is the TM neuron under which the box is being followed, or unfollowed.
func (y *Y) teach(box scene.Box, tm, followedAs int) dn.Y {
	d := y.detector
	n := y.learnView(d, box, tm, followedAs)
	if n == nil {
		return dn.Y{Full: true}
	}
	isNew := n.Age == 1
	if tm != dn.None && d.budget > 0 && (isNew || (d.frame.Taken-y.studied).Abs() >= studyEvery) {
		y.studyAround(box, tm)
	}
	return dn.Y{Taught: box, Recruited: isNew}
}

// studyAround learns the rest of a taught frame. Whatever else in it would pass for
// the thing is background, and gets a neuron that votes for no object. Half of
// that concept's neurons are left for the teacher's own "not that".
func (y *Y) studyAround(box scene.Box, tm int) {
	d := y.detector
	z := d.z
	d.z = dn.Z{TM: dn.Imposed, Type: tm}
	y.studied = d.frame.Taken
	for _, found := range d.search(&y.study, d.budget*3/4-d.work, nil) {
		isLookAlike := found.Type == tm && found.LogOdds >= keepOdds && found.match < twinAbove && !found.Box.IsOnSameThing(box)
		hasRoom := len(y.connected(dn.None)) < mostViews(dn.None)/2 && len(y.neurons) < MostNeurons*9/10
		if isLookAlike && hasRoom {
			y.learnNew(d, found.Box, dn.None)
		}
	}
	d.z = z
}

// teachBackground learns that nothing is in the frame: what is being followed, and what would be found, is wrong.
func (y *Y) teachBackground(isLive bool) (out dn.Y) {
	d := y.detector
	d.z, d.budget = dn.Z{}, max(d.budget, backgroundWork)
	var wrong []Detection
	if isLive {
		y.tracks.Follow()
		wrong = y.tracks.endAll()
	}
	for _, found := range d.search(&sweep{}, d.budget, nil) {
		isNew := !slices.ContainsFunc(wrong, func(other Detection) bool { return other.Box.Overlap(found.Box) >= sameBox })
		if found.fires(d.threshold()) && isNew {
			wrong = append(wrong, found)
		}
	}
	for _, claim := range wrong {
		one := y.teach(claim.Box, dn.None, claim.Type)
		if !one.Full {
			out.Taught = one.Taught
		}
		out.Full, out.Recruited = out.Full || one.Full, out.Recruited || one.Recruited
	}
	return out
}
