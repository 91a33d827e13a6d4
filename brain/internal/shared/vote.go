package shared

import (
	"math"

	"wwn/brain/internal/dn"
	"wwn/scene"
)

// ballot holds a firing neuron's weights to LM and SM. Columns lie at every
// place and size, so these motors are not rows of neurons but sums: of x and y,
// and of log width and log height, each followed by the weight of the vote.
type ballot struct{ lm, sm [3]float32 }

// Box reads summed ballots as their mean.
func (*Y) Box(_ int, lm, sm []float32) scene.Box {
	centre := scene.Point{X: float64(lm[0] / lm[2]), Y: float64(lm[1] / lm[2])}
	return scene.Around(centre, math.Exp(float64(sm[0]/sm[2])), math.Exp(float64(sm[1]/sm[2])))
}

// vote returns the response in which a claim's winners fire.
func (y *Y) vote(c claim, confidence float32, ballots *[voters]ballot) dn.Y {
	first := len(y.votes)
	for i, v := range c.voters {
		if v.neuron != nil {
			box, b := c.at.box(y.frame, v.Aspect), &ballots[i]
			b.lm = [...]float32{float32(box.Centre().X), float32(box.Centre().Y), 1}
			b.sm = [...]float32{float32(math.Log(box.W)), float32(math.Log(box.H)), 1}
			y.votes = append(y.votes, dn.Vote{Response: v.response, Match: confidence, TM: v.TM, LM: b.lm[:], SM: b.sm[:]})
		}
	}
	return dn.Y{Layout: y, Votes: y.votes[first:]}
}
