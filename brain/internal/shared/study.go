package shared

import (
	"slices"
	"time"

	"wwn/brain/internal/dn"
	"wwn/scene"
)

const (
	studyEvery = 500 * time.Millisecond // of teaching; each time costs a search
	decoyOdds  = -3                     // from which something else in a taught frame is learned as background
	twinAbove  = 0.8                    // match from which it is taken for a second one of the thing
)

// unseeWork is the least search that "nothing is here" gets. It cannot go on in the next tick, and a slow machine must not lose the lesson.
const unseeWork = 40_000

// study learns the rest of a taught frame. Whatever else in it would pass for
// the thing is background, and gets a neuron that votes for no object. Half of
// that concept's neurons are left for the teacher's own "not that".
func (y *Y) study(tm int, box scene.Box) {
	y.studied, y.z = y.frame.Taken, dn.Z{TM: dn.Imposed, Type: tm}
	for _, g := range y.search(&y.studying, y.budget-y.work) {
		c := y.examine(g)
		decoy := c.tm == tm && c.odds >= decoyOdds && c.taught < twinAbove && !c.at.box(y.frame, c.aspect).IsOnSameThing(box)
		if decoy && len(y.connected(dn.None)) < mostViews(dn.None)/2 && len(y.neurons) < mostNeurons*9/10 {
			y.learn(y.recruit(c.aspect), dn.None, c.at, c.aspect)
		}
	}
}

// unsee learns that nothing is in the frame: what Y holds, and what it would claim, is wrong.
func (y *Y) unsee(live bool) (out dn.Y) {
	y.z = dn.Z{}
	var claims []claim
	if live {
		claims = slices.Clone(y.others.claims[:y.others.n])
	}
	if len(y.leaders) > 0 && y.young.recent(y.frame) {
		c := y.inspect(y.young.where, followReach, y.leaders[0], followStep)
		c.held = c.taught >= holdAbove
		claims = append(claims, c)
	}
	for _, g := range y.search(&sweep{round: likelyRound}, max(y.budget, unseeWork)) {
		claims = append(claims, y.examine(g))
	}
	for i, c := range claims {
		if c.fires() && !slices.ContainsFunc(claims[:i], func(o claim) bool { return o.fires() && y.overlap(o, c) > 2*sameThing }) {
			out = y.teach(c.at, c.aspect, dn.None, false)
		}
	}
	if live {
		y.others.n = 0
	}
	out.Votes = nil
	return out
}
