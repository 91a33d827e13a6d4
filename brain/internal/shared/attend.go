package shared

import (
	"time"

	"wwn/brain/internal/dn"
)

// Firing thresholds (section III-E), all of them matches. Lower ones ride out more, and claim more strangers.
const (
	findAbove   = 0.43 // of the taught neurons, to take hold of a thing
	holdAbove   = 0.2  // shared with the young neuron, to keep hold of it
	regainAbove = 0.35 // the same, once grace has run out
	taughtAbove = 0.08 // of the taught neurons, without which the young one holds nothing
	doubtBelow  = 0.33 // of the taught neurons, under which the rest of the frame is searched too

	// surprise is the share of its usual match under which a thing has not turned or dimmed, but gone.
	surprise = 0.5
)

const (
	grace       = 120 * time.Millisecond // beyond a frame's period, in which a lost thing still counts as held
	searchEvery = 120 * time.Millisecond // while a thing is held in doubt; more often costs time
)

// attend returns the column that wins the frame, if any fires.
func (y *Y) attend() (winner claim, ok bool) {
	if y.z.LM == dn.Emergent && y.z.SM == dn.Emergent {
		winner = y.follow()
		least := max(holdAbove, surprise*y.young.usual)
		if !y.young.recent(y.frame) {
			least = max(least, regainAbove)
		}
		winner.held = winner.held && winner.match >= least && winner.taught >= taughtAbove
		if y.z.Unheeded { // with no young neuron to help, the taught ones must hold it alone
			winner.held = winner.tm == y.z.Type && winner.taught >= regainAbove
		}
		ok = winner.fires()
		if ok && winner.held && (winner.taught >= doubtBelow || y.frame.Taken-y.searched < searchEvery) {
			return winner, true
		}
	}
	y.searched = y.frame.Taken
	for _, g := range y.search() {
		if c := y.examine(g); c.fires() && (!ok || c.pre > winner.pre) {
			winner, ok = c, true
		}
	}
	return winner, ok
}

// fires reports whether a claim is over its threshold. Top-down lowers that for
// what is already held, and can veto, but never stands in for evidence.
func (c claim) fires() bool {
	return c.tm != dn.None && c.pre >= 0 && (c.held || c.taught >= findAbove)
}
