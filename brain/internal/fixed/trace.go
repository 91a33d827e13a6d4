package fixed

import (
	"wwn/brain/internal/dn"
	"wwn/brain/internal/vec"
)

// The type trace is an extension. Top-down from TM helps by repeating the last
// answer, but it also repeats a wrong one, by silencing the neurons that would
// put it right. So Y hears less of it, and TM weighs up its own recent votes.
const (
	heardType   = 0.3  // share of an emergent TM that Y still hears
	switchShare = 0.01 // of belief, spread over all names each tick; lower is steadier, and slower to switch
	leastShare  = 0.03 // added to each name's share of the votes, so that one tick rules none out
)

// trace is a belief in each TM neuron.
type trace struct{ belief, votes []float32 }

// update takes in a tick's votes, and returns the TM neuron most believed in.
func (t *trace) update(votes []dn.Vote, afresh bool) int {
	t.votes = dn.Tally(t.votes, votes)
	if afresh {
		t.belief = t.belief[:0]
	}
	for len(t.belief) < len(t.votes) {
		t.belief = append(t.belief, 0)
	}
	var cast, total float32 = tiny, tiny
	for _, v := range t.votes {
		cast += v
	}
	for tm, before := range t.belief {
		share := float32(leastShare)
		if tm < len(t.votes) {
			share += t.votes[tm] / cast
		}
		t.belief[tm] = ((1-switchShare)*before + switchShare/float32(len(t.belief))) * share * share
		total += t.belief[tm]
	}
	vec.Mix(t.belief, t.belief, 1/total, 0)
	return dn.Best(t.belief)
}
