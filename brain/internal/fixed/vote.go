package fixed

import (
	"wwn/brain/internal/dn"
	"wwn/scene"
)

// placeReach and scaleReach are the numbers of motor neurons on each side of a peak that are read with it.
// Wider steadies a reading and pulls it to the middle.
const placeReach, scaleReach = 2, 3

// vote appends the votes of the neurons that fire.
func (a *area) vote(votes []dn.Vote) []dn.Vote {
	for _, winner := range a.winners {
		n := &a.neurons[winner.Index]
		match := a.levels.bottomUp()[winner.Index]
		response := winner.Response
		if a.WeighVotes {
			// A neuron counts by how sure it is of its name, how well it matches, and how little background its field takes in.
			sureness := n.Weight(n.Type())
			response *= sureness * match * match / float32(a.field)
		}
		votes = append(votes, dn.Vote{Response: response, Match: match, TM: n.TM, LM: n.LM, SM: n.SM})
	}
	return votes
}

// Box returns the box that the responses of LM and SM stand for.
func (y *Y) Box(tm int, lm, sm []float32) scene.Box {
	s := &y.settings
	col, row := peak(lm, s.places(), placeReach)
	scale, _ := peak(sm, s.scales(), scaleReach)
	smallest := float64(s.Smallest)
	at := spot{x: smallest/2 + col, y: smallest/2 + row, scale: smallest + scale}
	if s.JointMotors && !y.given.lesson {
		at = y.triangulate(tm, at)
	}
	return s.boxOf(y.square, at)
}

// peak returns the centre of the hill round the strongest neuron of a motor with rowLength neurons in a row.
// It takes two steps of mean shift.
func peak(motor []float32, rowLength, reach int) (x, y float64) {
	best := dn.Best(motor)
	x, y = float64(best%rowLength), float64(best/rowLength)
	for range 2 {
		var sum, sumX, sumY float32
		left, top := int(x+0.5)-reach, int(y+0.5)-reach
		for row := max(top, 0); row <= min(top+2*reach, len(motor)/rowLength-1); row++ {
			for col := max(left, 0); col <= min(left+2*reach, rowLength-1); col++ {
				response := motor[row*rowLength+col]
				sum += response
				sumX += response * float32(col)
				sumY += response * float32(row)
			}
		}
		if sum > 0 {
			x, y = float64(sumX/sum), float64(sumY/sum)
		}
	}
	return x, y
}
