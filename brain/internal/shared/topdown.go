package shared

import (
	"math"

	"wwn/brain/internal/dn"
	"wwn/scene"
)

const (
	// placeSpread is the standard deviation of LM's expectation, in cells.
	placeSpread = 3
	// sizeSpread is that of SM's, as a log ratio.
	sizeSpread = 0.3
)

// veto is the match of a neuron with an imposed motor that it contradicts. It outweighs any bottom-up match.
const veto = -1000

// leastAlpha leaves both terms of equation 3 some say, so that a veto always holds and evidence always breaks a tie.
const leastAlpha = 0.01

// typeMatch is the top-down match from TM.
func (d *Detector) typeMatch(n *dn.Neuron) float32 {
	switch {
	case d.z.TM == dn.Silent:
		return 0
	case d.z.TM == dn.Imposed && n.Type() != d.z.Type:
		return veto
	}
	return n.Weight(d.z.Type)
}

// topDown returns the top-down match of a neuron whose thing is in a box.
func (d *Detector) topDown(n *dn.Neuron, box scene.Box) float32 {
	var lm, sm float32
	at, _ := columnOf(d.frame, box)
	expected, _ := columnOf(d.frame, d.z.Box)
	if d.z.LM != dn.Silent {
		lm = gaussian(at.distance(expected) / placeSpread)
	}
	if d.z.LM == dn.Imposed && !box.Contains(d.z.Box.Centre()) {
		lm = veto
	}
	if d.z.SM != dn.Silent {
		sm = gaussian(math.Log(at.cell/expected.cell) / sizeSpread)
	}
	if d.z.SM == dn.Imposed && sm < gaussian(1) {
		sm = veto
	}
	return dn.TopDown(d.typeMatch(n), lm, sm)
}

// goal is what a teacher has imposed. It stays equal from frame to frame, although the rest of Z does not.
type goal struct {
	tm int
	// The place and size are in thousandths of the frame.
	x, y, size float64
}

func (d *Detector) goal() (g goal) {
	if d.z.TM == dn.Imposed {
		g.tm = d.z.Type
	}
	if centre := d.z.Box.Centre(); d.z.LM == dn.Imposed {
		g.x, g.y = math.Round(1000*centre.X), math.Round(1000*centre.Y)
	}
	if d.z.SM == dn.Imposed {
		g.size = math.Round(1000 * math.Sqrt(d.z.Box.Area()))
	}
	return g
}

// hasGoal reports whether any motor is imposed.
func (d *Detector) hasGoal() bool {
	return d.z.TM == dn.Imposed || d.z.LM == dn.Imposed || d.z.SM == dn.Imposed
}

func gaussian(sigmas float64) float32 { return float32(math.Exp(-sigmas * sigmas / 2)) }
