package fixed

import (
	"wwn/brain/internal/dn"
	"wwn/scene"
)

// Motor neurons on each side of a peak that are read with it. Wider steadies a reading and pulls it to the middle.
const placeReach, scaleReach = 2, 3

// vote appends the votes of the neurons that fire.
func (a *area) vote(votes []dn.Vote) []dn.Vote {
	for _, w := range a.winners {
		n, match := &a.neurons[w.Index], a.levels.bottomUp()[w.Index]
		if a.WeighVotes { // by how sure it is of its name, how well it matches, and how little background its field takes in
			w.Response *= n.Weight(n.Type()) * match * match / float32(a.field)
		}
		votes = append(votes, dn.Vote{Response: w.Response, Match: match, TM: n.TM, LM: n.LM, SM: n.SM})
	}
	return votes
}

// Box reads LM and SM.
func (y *Y) Box(tm int, lm, sm []float32) scene.Box {
	s := &y.settings
	col, row := peak(lm, s.places(), placeReach)
	scale, _ := peak(sm, s.scales(), scaleReach)
	first := float64(s.Smallest)
	at := spot{first/2 + col, first/2 + row, first + scale}
	if s.JointMotors && !y.given.lesson {
		at = y.triangulate(tm, at)
	}
	return s.boxOf(y.square, at)
}

// peak returns the centre of the hill round the strongest neuron of a motor with the given neurons in a row.
func peak(motor []float32, wide, reach int) (x, y float64) {
	best := dn.Best(motor)
	x, y = float64(best%wide), float64(best/wide)
	for range 2 {
		var sum, sumX, sumY float32
		left, top := int(x+0.5)-reach, int(y+0.5)-reach
		for row := max(top, 0); row <= min(top+2*reach, len(motor)/wide-1); row++ {
			for col := max(left, 0); col <= min(left+2*reach, wide-1); col++ {
				w := motor[row*wide+col]
				sum, sumX, sumY = sum+w, sumX+w*float32(col), sumY+w*float32(row)
			}
		}
		if sum > 0 {
			x, y = float64(sumX/sum), float64(sumY/sum)
		}
	}
	return x, y
}
