package shared

import (
	"math"

	"wwn/brain/internal/vec"
)

// A cosine alone says little: a plain view matches much that it is not, and a
// stranger may match one strong edge. These weigh what tells a thing from a stranger, in log odds.
// They began as a logistic fit to real videos.
const (
	forParts   = 38  // the mean match of the four parts, which must all be there
	forCore    = 22  // the match of its middle, which has no background in it
	forWhole   = 34  // against: that of the whole, so that what counts is those two's gain on it
	forTint    = 7   // its colours lying where they should
	forColour  = 24  // against: the match that colour takes away
	forSecond  = 12  // the match of another view of the same thing
	forClutter = 22  // against: what the neuron has answered to its backgrounds
	forTexture = 18  // against: the log ratio by which the patch has fewer edges than the view, up to mostTexture
	forSmaller = 5   // against: the log ratio by which it is smaller than it has been seen
	forNovice  = 5.5 // over the root of the name's lessons: few views match few strangers, and the thing less well
	evenOdds   = 11.7

	// secondBehind is the most that the second view counts as lagging the first, so that one lesson is enough.
	secondBehind = 0.12
	mostTexture  = 0.4
)

// Columns that fire are ranked by their odds, up to those at which both are beyond doubt. Between
// look-alikes, the view that was taught more lately then wins, since things change.
const (
	rankOdds, rankCap = 0.06, 8
	rankMatch         = 0.2
	forStale          = 0.4
	staleHalf         = 15 // lessons
)

// weigh sets a claim's odds, from the sheet that it competed on and the match of each neuron there.
func (y *Y) weigh(c *claim, matches []float32) {
	best, given := -1, -1 // of its name's neurons, and of those that come from a teacher's views
	for i, n := range y.all {
		if n == c.voters[0].neuron {
			best = i
		}
		if n.name == c.tm && n.origin() != selfTaught && (given < 0 || matches[i] > matches[given]) {
			given = i
		}
	}
	c.odds = y.odds(c.at, best, matches)
	if c.vouch = c.odds; y.all[best].origin() == selfTaught {
		if c.vouch = -100; given >= 0 {
			c.vouch = y.odds(c.at, given, matches)
		}
		c.odds = max(c.odds, c.vouch)
	}
	c.rank = rankMatch*c.taught + rankOdds*min(c.odds, rankCap) - forStale*float32(y.all[best].Stale)/float32(y.all[best].Stale+staleHalf)
}

// odds returns the log odds that a column shows what the i-th of y.all stands for.
func (y *Y) odds(at column, i int, matches []float32) float32 {
	first, s := y.all[i], &y.sheet
	whole := y.matcher.match(&first.Shape, s.view, s.middleCell())[0]
	plainer := min(max(float32(math.Log(float64((first.Energy+1)/(y.matcher.energy[0]+1)))), 0), mostTexture)
	p := first.Shape.matchParts(s.view, s.centre())
	parts := (p[0]+p[1]+p[2]+p[3])/4 - first.handicap()/2

	second, smallest, lessons := matches[i]-secondBehind, first.Smallest, 0
	for j, n := range y.all {
		if n.name == first.name && n.origin() == taught {
			lessons += n.Age
		}
		if n.name == first.name && j != i && n.origin() != selfTaught {
			second, smallest = max(second, matches[j]), min(smallest, n.Smallest)
		}
	}
	smaller := float32(max(math.Log(smallest/at.size(y.frame)), 0))
	form, tint := first.Shape.matchCore(s.view, s.centre())
	return forParts*parts + forCore*form + forTint*tint - forWhole*whole - forColour*(whole-first.handicap()-matches[i]) + forSecond*second -
		forClutter*first.Clutter - forTexture*plainer - forSmaller*smaller - evenOdds + forNovice/vec.Sqrt(float32(max(lessons, 1)))
}
