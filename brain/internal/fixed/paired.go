package fixed

import (
	"slices"

	"wwn/brain/internal/dn"
)

// pair is the paired level. It leaves in a.winners the learning-state neurons
// that fire: the top k by equations 3 and 2, if they are over the threshold.
// Their bottom-up match must be over it too, or expectation could sustain itself on any picture.
func (a *area) pair(given *zInput) {
	a.levels.blend(a.preResponses, given)
	matches := a.levels.bottomUp()
	if given.hasGoal() {
		// A third of alpha is too little to make a goal count, so a goal also vetoes.
		for i, match := range matches {
			if match <= a.FireAbove || a.contradicts(&a.neurons[i], given) {
				a.preResponses[i] = min(a.preResponses[i], 0)
			}
		}
	}
	a.winners = dn.TopK(a.winners, a.preResponses, given.k)
	a.winners = slices.DeleteFunc(a.winners, func(w dn.Firing) bool {
		return min(a.preResponses[w.Index], matches[w.Index]) <= a.FireAbove
	})
}

// correctionRate is the learning rate of a correction. It is enough for one correction to change a neuron's name.
const correctionRate = 0.6

// learn gives the neurons that fire their Hebbian update, and recruits one more if none matches well.
func (a *area) learn(x, last *picture, given *zInput) (recruited bool) {
	if given.tm == dn.None {
		a.correctFalseAlarms()
	}
	a.lessonsSinceRecruit++
	novel := len(a.winners) == 0 || a.preResponses[a.winners[0].Index] < a.NovelBelow
	pacingAllows := a.lessonsSinceRecruit*len(a.neurons) >= a.Pacing
	if novel && pacingAllows {
		var index int
		index, recruited = a.recruit(x, last)
		if recruited {
			a.winners = append(a.winners, dn.Firing{Index: index, Response: 1})
			a.lessonsSinceRecruit = 0
		}
	}
	for _, winner := range a.winners {
		a.update(winner, x, given)
	}
	return recruited
}

// correctFalseAlarms is for a picture with no object in it. Every neuron that
// could answer with a name there is wrong, and not just the top k, so each is corrected.
func (a *area) correctFalseAlarms() {
	for i, match := range a.levels.bottomUp() {
		n := &a.neurons[i]
		if match > a.FireAbove && n.Type() != dn.None {
			n.copyOnWrite()
			n.Correct(dn.None, correctionRate)
			a.derive(i)
		}
	}
}

// learnLooks is the Hebbian update of a firing neuron's weights from X and TM. It returns the rate, and derive must follow.
func (a *area) learnLooks(winner dn.Firing, x *picture, tm int) (rate float32) {
	n := &a.neurons[winner.Index]
	n.copyOnWrite()
	rate = n.Fire(tm, winner.Response)
	dn.Hebb(n.Mean, a.normalised(x, winner.Index/a.Depth), rate, winner.Response)
	return rate
}

// update is the Hebbian update of all the weights of a neuron that fires.
func (a *area) update(winner dn.Firing, x *picture, given *zInput) {
	n := &a.neurons[winner.Index]
	rate := a.learnLooks(winner, x, given.tm)
	dn.HebbOne(n.LM, given.lm, rate, winner.Response)
	dn.HebbOne(n.SM, given.sm, rate, winner.Response)
	if a.JointMotors && given.lm != silent && n.Type() == given.tm {
		a.learnJoint(n, given.spot, rate, winner.Response)
	}
	a.derive(winner.Index)
}
