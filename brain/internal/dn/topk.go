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
func TopK(winners []Firing, pre []float32, k int) []Firing {
	winners = winners[:0]
	bar := float32(math.Inf(-1)) // what it takes to be among the best k+1 so far
	for i, r := range pre {
		if r <= bar {
			continue
		}
		if len(winners) <= k {
			winners = append(winners, Firing{})
		}
		at := len(winners) - 1
		for ; at > 0 && winners[at-1].Response < r; at-- {
			winners[at] = winners[at-1]
		}
		if winners[at] = (Firing{i, r}); len(winners) > k {
			bar = winners[k].Response
		}
	}
	if len(winners) == 0 {
		return winners
	}
	var loser float32
	if len(winners) > k {
		loser, winners = winners[k].Response, winners[:k]
	}
	span := winners[0].Response - loser
	for i := range winners {
		if span > 0 {
			winners[i].Response = max(winners[i].Response-loser, 0) / span
		} else {
			winners[i].Response = 1
		}
	}
	return winners
}
