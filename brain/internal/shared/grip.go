package shared

import (
	"math"
	"time"
)

const (
	// A thing just found is on probation. It earns credit for odds over keepOdds and loses it for less, until it has none or all.
	firstCredit = 0.07
	keepOdds    = -1
	creditRate  = 0.5 // a second, for each unit of odds
	// Alpha is its setting times a trust, which goes from the least to the most with credit.
	leastTrust, mostTrust = 0.5, 1.3

	// A thing that matched by dropFrom, and suddenly by under dropTo of that, has gone. The young neuron would hold on to its background.
	dropFrom, dropTo = 0.45, 0.5
	firmMatch        = 0.37 // under which a hold is shaken

	// Odds from a teacher's views. A hold is loose under certainOdds while on probation,
	// under doubtOdds once it has been shaken, and under strangeOdds always.
	certainOdds, doubtOdds, strangeOdds = 7, 2, -8
	sureOdds                            = 3 // from which they vouch for it
)

// grip is how sure Y is that what it holds is the thing. Expectation is trusted as far as that goes.
type grip struct {
	alive  bool
	shaken bool    // the hold has nearly been lost since a teacher's view last knew the thing
	credit float32 // from 0 to 1
	// Those of its claims, over the last few frames.
	odds, vouched, taught float32
	// When it was last held, and last vouched for.
	when, sure time.Duration
}

func (g *grip) trust() float32 {
	if !g.alive {
		return leastTrust
	}
	return leastTrust + (mostTrust-leastTrust)*g.credit
}

func (g *grip) earned(c claim, now time.Duration) float32 {
	if g.credit >= 1 {
		return 1
	}
	return min(g.credit+creditRate*float32(min((now-g.when).Abs(), grace).Seconds())*(c.odds-keepOdds), 1)
}

// lasts reports whether any credit is left after one more frame.
func (g *grip) lasts(c claim, now time.Duration) bool {
	return g.earned(c, now) > 0 && (g.taught < dropFrom || c.taught >= dropTo*g.taught)
}

// renew takes in the frame's winner. A longer gap since the last means that frames went by without one.
func (g *grip) renew(c claim, now, gap time.Duration) {
	const smoothing = 0.3
	if c.held {
		g.credit, g.odds, g.vouched = g.earned(c, now), g.odds+smoothing*(c.odds-g.odds), g.vouched+smoothing*(c.vouch-g.vouched)
		g.taught += smoothing * (c.taught - g.taught)
	} else {
		*g = grip{taught: c.taught, alive: true, credit: firstCredit, odds: c.odds, vouched: c.vouch, sure: math.MinInt64 / 2}
	}
	g.shaken = (g.shaken || c.match < firmMatch || now-g.when > gap) && c.vouch < findOdds
	if g.when = now; c.vouch >= sureOdds {
		g.sure = now
	}
}

// loose reports whether a better column elsewhere should be looked for, and believed.
func (g *grip) loose(c claim) bool {
	return g.credit < 1 && c.vouch < certainOdds || c.vouch < doubtOdds && (g.shaken || g.vouched < strangeOdds)
}

// vouch takes in a lesson, which leaves no doubt.
func (g *grip) vouch(now time.Duration) {
	*g = grip{alive: true, credit: 1, odds: sureOdds, vouched: sureOdds, when: now, sure: now}
}

// confidence returns the chance that what is held has the right name and place. The figures are a logistic fit to real videos.
func (g *grip) confidence() float32 {
	const even, forOdds, forVouched, flatterBelow, mostOdds = 1.6, 0.165, 0.115, 0.4, 8
	x := forOdds*min(max(g.odds, -mostOdds), mostOdds) + forVouched*max(g.vouched, -2*mostOdds)
	return float32(1 / (1 + math.Exp(-float64(even+max(x, flatterBelow*x)))))
}
