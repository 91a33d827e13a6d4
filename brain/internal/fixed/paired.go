package fixed

import (
	"slices"

	"wwn/brain/internal/dn"
)

// pair is the paired level. It leaves in a.winners the learning-state neurons
// that fire: the top k by equations 3 and 2, if they are over the threshold.
// Their bottom-up match must be over it too, or expectation could sustain itself on any picture.
func (a *area) pair(z *firing) {
	a.levels.blend(a.pre, z)
	matches := a.levels.bottomUp()
	if !z.lesson && (z.z.TM == dn.Imposed || z.z.LM == dn.Imposed || z.z.SM == dn.Imposed) {
		// A third of alpha is too little to make a goal count, so a goal also vetoes.
		for i, match := range matches {
			if match <= a.FireAbove || a.contradicts(&a.neurons[i], z) {
				a.pre[i] = min(a.pre[i], 0)
			}
		}
	}
	a.winners = slices.DeleteFunc(dn.TopK(a.winners, a.pre, z.k), func(w dn.Firing) bool {
		return min(a.pre[w.Index], matches[w.Index]) <= a.FireAbove
	})
}

// correctionRate is enough for one correction to change a neuron's name.
const correctionRate = 0.6

// learn gives the neurons that fire their Hebbian update, and recruits one more if none matches well.
func (a *area) learn(x, last *picture, z *firing) (recruited bool) {
	if z.tm == dn.None { // every neuron that could answer with a name here is wrong, and not just the top k
		for i, match := range a.levels.bottomUp() {
			if n := &a.neurons[i]; match > a.FireAbove && n.Type() != dn.None {
				n.thaw()
				n.Correct(dn.None, correctionRate)
				a.derive(i)
			}
		}
	}
	a.rested++
	if novel := len(a.winners) == 0 || a.pre[a.winners[0].Index] < a.NovelBelow; novel && a.rested*len(a.neurons) >= a.Pacing {
		var i int
		if i, recruited = a.recruit(x, last); recruited {
			a.winners, a.rested = append(a.winners, dn.Firing{Index: i, Response: 1}), 0
		}
	}
	for _, w := range a.winners {
		n := &a.neurons[w.Index]
		n.thaw()
		rate := n.Fire(z.tm, w.Response)
		dn.Hebb(n.Mean, a.normalised(x, w.Index/a.Depth), rate, w.Response)
		dn.HebbOne(n.LM, z.lm, rate, w.Response)
		dn.HebbOne(n.SM, z.sm, rate, w.Response)
		if a.JointMotors && z.lm != silent && n.Type() == z.tm {
			a.learnJoint(n, z.spot, rate, w.Response)
		}
		a.derive(w.Index)
	}
	return recruited
}
