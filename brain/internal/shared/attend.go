package shared

import (
	"time"

	"wwn/brain/internal/dn"
)

// Firing thresholds (section III-E). Lower ones ride out more, and claim more strangers.
const (
	findOdds    = 1    // of a claim, to take hold of a thing
	holdAbove   = 0.2  // match shared with the young neuron, to keep hold of it
	regainAbove = 0.35 // the same, once grace has run out
	cutAbove    = 0.45 // and just after a cut
	taughtAbove = 0.08 // match of the lasting neurons, without which the young one holds nothing
	stealOdds   = 3    // by which another column must beat a held one that has all its credit

	// surprise is the share of its usual match under which a thing has not turned or dimmed, but gone.
	surprise = 0.4
)

// For permanence after a thing was lost, with no cut since, it takes leapOdds to find it far from where it was.
const permanence, leapOdds = time.Second, 4

// grace is the time beyond a frame's period in which a lost thing still counts as held.
const grace = 120 * time.Millisecond

// The work that a search gets in a tick, if the budget has it. Just after a loss or a cut it gets all there is.
const (
	waitingWork = 15_000 // once the whole frame has been searched in vain
	doubtWork   = 9_000  // while a thing is held loosely
	besideWork  = 4_500  // while it is held firmly, for the other things in view
)

// attend returns the column that wins the frame, if any fires.
func (y *Y) attend() (winner claim, ok bool) {
	if y.z.LM == dn.Emergent && y.z.SM == dn.Emergent && y.grip.alive {
		winner = y.follow()
		winner.held = y.holds(winner)
		ok = winner.fires()
		y.grip.alive = winner.held || !y.cuts.just
	}
	held, work := ok && winner.held, y.searchWork(winner, ok && winner.held)
	y.sweep.held, y.sweep.goal = held, y.goal()
	y.others.follow(y)
	if work = min(work, max(y.budget-y.work, 1)); work > 0 {
		for _, g := range y.search(&y.sweep, work) {
			if winner.held && ok && g.by.name == winner.tm && winner.at.distance(g.at) < 2 && !y.grip.loose(winner) {
				continue // it is the held thing
			}
			c := y.examine(g)
			if c.fires() && !y.leaps(c) && (!ok || y.beats(c, winner)) {
				c, winner, ok = winner, c, true
			}
			y.others.add(y, c)
		}
	}
	if ok {
		y.others.yield(y, winner)
	}
	return winner, ok
}

// searchWork returns the work that a search deserves in this tick, and starts it again where that is called for.
func (y *Y) searchWork(c claim, held bool) int {
	switch {
	case held && y.grip.credit < 1 && y.sweep.passes < 1 && y.grip.loose(c): // it may have been found only for being first
	case held && y.grip.loose(c):
		return doubtWork
	case held && len(y.kin) > dn.None+2 && y.z.TM != dn.Imposed:
		return besideWork
	case held:
		y.sweep = sweep{}
		return 0
	case y.sweep.held || y.sweep.goal != y.goal():
		y.sweep = sweep{}
	case y.sweep.passes > 0:
		return waitingWork
	}
	return y.budget
}

// goal sums up what is imposed.
func (y *Y) goal() (g dn.Z) {
	if y.z.TM == dn.Imposed {
		g.Type = y.z.Type
	}
	if y.z.LM == dn.Imposed {
		g.Box = y.z.Box
	}
	return g
}

// holds reports whether the best column near the expectation is still the held thing.
func (y *Y) holds(c claim) bool {
	if y.z.Unheeded { // with no young neuron to help, the taught ones must hold it alone
		return c.tm == y.z.Type && c.taught >= regainAbove
	}
	least := max(holdAbove, surprise*y.young.usual)
	if y.cuts.just {
		least = max(least, cutAbove)
	}
	if !y.young.recent(y.frame) {
		least = max(least, regainAbove)
	}
	return c.held && c.match >= least && c.taught >= taughtAbove && y.grip.lasts(c, y.frame.Taken)
}

// leaps reports whether a claim is too weak to believe that a thing which was firmly held a moment ago is suddenly far away.
func (y *Y) leaps(c claim) bool {
	return c.odds < leapOdds && y.grip.credit >= 1 && (y.frame.Taken-y.grip.when).Abs() < permanence &&
		len(y.young.of(c.tm)) > 0 && y.young.where.distance(c.at) > 2*followReach
}

// beats reports whether a column that has been found takes attention from another. A held
// one keeps it unless it is in doubt, so attention does not flicker between things.
func (y *Y) beats(c, winner claim) bool {
	if winner.held {
		same := c.tm == winner.tm && c.at.box(y.frame, c.aspect).Overlap(winner.at.box(y.frame, winner.aspect)) > 0.7
		return !same && y.grip.loose(winner) && c.vouch > max(winner.vouch, findOdds)+stealOdds*y.grip.credit
	}
	return c.pre > winner.pre
}

// fires reports whether a claim is over its threshold. Top-down lowers that for
// what is already held, and can veto, but never stands in for evidence.
func (c claim) fires() bool {
	return c.tm != dn.None && !c.vetoed && (c.held || c.odds >= findOdds)
}
