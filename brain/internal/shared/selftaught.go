package shared

import (
	"slices"
	"time"

	"wwn/scene"
)

// Views that are met while following become memory, in neurons of their own. Those never
// take a taught neuron's place, and cannot vouch for more of their kind, so no chain of guesses can drift.
// Each is a guess, and is not saved, until the same hold leads back to a view that a teacher gave.
const (
	mostSelfTaught = 6               // for each name, and as many guesses
	vouchLasts     = 6 * time.Second // after a teacher's view has last vouched for the hold
	keepEvery      = 400 * time.Millisecond
	useFades       = 0.9  // each time that the name gains a view
	newBelow       = 0.35 // match of the lasting neurons under which a view is new
	steadyAbove    = 0.45 // match of the young neuron, under which the view is passing or hidden
)

// selfTeach lets the held thing's view become a self-taught neuron, if it is new and there is no doubt what it is.
func (y *Y) selfTeach(c claim) {
	now := y.frame.Taken
	y.brokenHold = y.brokenHold || y.guesses && !c.held
	if c.vouch >= sureOdds || !c.held && c.voters[0].origin() != selfTaught {
		y.settleGuesses(c)
	}
	if y.z.Unheeded || !c.held || y.grip.credit < 1 || y.grip.shaken {
		return
	}
	if first := c.voters[0]; first.origin() == selfTaught && c.odds >= findOdds {
		first.Use++
	}
	if now-y.grip.sure > vouchLasts || c.taught >= newBelow || c.young < steadyAbove || (now-y.young.kept).Abs() < keepEvery ||
		c.at.box(y.frame, c.aspect).Intersect(scene.Whole).Area() < 0.95*c.at.box(y.frame, c.aspect).Area() {
		return
	}
	if guesses := slices.DeleteFunc(slices.Clone(y.connected(c.tm)), func(n *neuron) bool { return !n.guess }); len(guesses) >= mostSelfTaught {
		y.retire(leastUseful(guesses))
	} else if !y.hasRoom() {
		return
	}
	for _, n := range y.connected(c.tm) {
		n.Use *= useFades
	}
	n := y.recruit(c.aspect)
	n.SelfTaught, n.Use, n.guess = true, firstUse, true
	y.learn(n, c.tm, c.at, c.aspect)
	y.young.kept, y.guesses = now, true
}

// settleGuesses keeps the views met since a teacher's view last vouched, if the hold has led
// back to one without a break. If the thing has turned up elsewhere, they were of something else.
func (y *Y) settleGuesses(c claim) {
	if !y.guesses {
		return
	}
	y.neurons = slices.DeleteFunc(y.neurons, func(n *neuron) bool { return n.guess && (y.brokenHold || n.name != c.tm) })
	for _, n := range y.neurons {
		y.selfTaught, n.guess = y.selfTaught || n.guess, false
	}
	y.guesses, y.brokenHold = false, false
	for y.index(); y.count(c.tm, selfTaught) > mostSelfTaught; y.index() {
		y.retire(leastUseful(y.connected(c.tm)))
	}
}

// firstUse is the wins that a new view is credited with, so that it is not the first to go.
const firstUse = 10
