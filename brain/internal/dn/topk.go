package dn

import "math"

// Firing is a neuron that has won, by its index among those that competed.
type Firing struct {
	Index    int
	Response float32
}

// TopK is equation 2. It returns the k best of the pre-responses, best first,
// rescaled so that the best answers 1 and the first loser would answer 0. Of
// equals the earlier wins. With no loser, zero stands in for it. The result
// reuses winners' memory.
func TopK(winners []Firing, preResponses []float32, k int) []Firing {
	// The best k+1 are kept in order, by insertion. The last of them is the first loser.
	winners = winners[:0]
	toBeat := float32(math.Inf(-1))
	for i, response := range preResponses {
		if response <= toBeat {
			continue
		}
		if len(winners) <= k {
			winners = append(winners, Firing{})
		}
		rank := len(winners) - 1
		for ; rank > 0 && winners[rank-1].Response < response; rank-- {
			winners[rank] = winners[rank-1]
		}
		winners[rank] = Firing{Index: i, Response: response}
		if len(winners) > k {
			toBeat = winners[k].Response
		}
	}
	if len(winners) == 0 {
		return winners
	}
	var firstLoser float32
	if len(winners) > k {
		firstLoser = winners[k].Response
		winners = winners[:k]
	}
	rescale(winners, firstLoser)
	return winners
}

// rescale maps the winners' responses so that the best becomes 1 and the first loser's would become 0.
func rescale(winners []Firing, firstLoser float32) {
	span := winners[0].Response - firstLoser
	for i := range winners {
		if span > 0 {
			winners[i].Response = max(winners[i].Response-firstLoser, 0) / span
		} else {
			winners[i].Response = 1
		}
	}
}
