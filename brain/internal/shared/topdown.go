package shared

import (
	"math"

	"wwn/brain/internal/dn"
)

const (
	placeSpread = 3   // cells; sigma of LM's expectation, at 30 frames a second
	sizeSpread  = 0.3 // log ratio; sigma of SM's expectation
)

// veto is the match of a neuron with an imposed motor that it contradicts. It
// outweighs any bottom-up match, as long as alpha is leastAlpha or more.
const veto, leastAlpha = -1000, 0.01

// mostAlpha leaves evidence enough of a say to choose between neurons that nothing expects.
const mostAlpha = 0.99

// typeMatch is the top-down match from TM.
func (y *Y) typeMatch(n *neuron) float32 {
	switch {
	case y.z.TM == dn.Silent:
		return 0
	case y.z.TM == dn.Imposed && n.name != y.z.Type:
		return veto
	}
	return n.Weight(y.z.Type)
}

// topDown returns the top-down match of a neuron at a column.
func (y *Y) topDown(n *neuron, at column) float32 {
	var lm, sm float32
	expected, _ := columnOf(y.frame, y.z.Box)
	switch y.z.LM {
	case dn.Emergent:
		lm = gaussian(expected.distance(at) / placeSpread)
	case dn.Imposed:
		if lm = gaussian(at.distance(expected) / placeSpread); !at.box(y.frame, n.Aspect).Contains(y.z.Box.Centre()) {
			lm = veto
		}
	case dn.Silent:
	}
	if y.z.SM != dn.Silent {
		sm = gaussian(math.Log(at.cell/expected.cell) / sizeSpread)
		if y.z.SM == dn.Imposed && sm < gaussian(1) {
			sm = veto
		}
	}
	return dn.TopDown(y.typeMatch(n), lm, sm)
}

func gaussian(sigmas float64) float32 { return float32(math.Exp(-sigmas * sigmas / 2)) }
