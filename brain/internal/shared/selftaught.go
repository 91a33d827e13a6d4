package shared

import (
	"slices"
	"time"

	"wwn/scene"
)

// Views that are met while following become memory, in neurons of their own. Those never
// take a taught neuron's place, and cannot bear out more of their kind, so no chain of guesses can drift.
// Each is a guess, and is not saved, until the same track leads back to a view that a teacher gave.
const (
	// mostSelfTaught is how many each name may keep, and it may have as many guesses.
	mostSelfTaught = 6
	// guessingLasts is how long a track may guess after a teacher's view has last borne it out.
	guessingLasts = 6 * time.Second
	// guessEvery is the least time between a track's guesses.
	guessEvery = 400 * time.Millisecond
	// firstUse is the wins that a new view is credited with, so that it is not the first to go. All fade by useFades as a view is gained.
	firstUse = 10
	useFades = 0.9
	// newBelow is the match of the long-term neurons under which a view is new.
	newBelow = 0.6
	// steadyAbove is the match of the short-term neuron under which the view is passing or hidden.
	steadyAbove = 0.45
)

// guessing is what a track needs in order to teach its own views.
type guessing struct {
	// borneOut is when a teacher's view was last sure of the thing, and guessed when a view last became a guess.
	borneOut, guessed time.Duration
	// isBroken is set if the thing has been found anew since then, so that the guesses may have been of something else.
	isBroken bool
}

// selfTeach lets a track's view become a self-taught neuron, if it is new and there is no doubt what it is.
// It reports whether a guess has become memory. The track may be nil.
func (y *Y) selfTeach(t *track) (hasKept bool) {
	d := y.detector
	if t == nil || t.detection.Type != t.tm {
		return false
	}
	g, found, now := &t.guessing, &t.detection, d.frame.Taken
	if found.taughtOdds >= sureOdds {
		hasKept = y.settleGuesses(t)
		g.borneOut, g.isBroken = now, false
	}
	if d.z.Unheeded || t.status != confirmed || g.isBroken || found.winner == nil {
		return hasKept
	}
	if found.winner.origin() == selfTaught && found.LogOdds >= findOdds {
		found.winner.Use++
	}
	isDue := (now-g.borneOut).Abs() <= guessingLasts && (now-g.guessed).Abs() >= guessEvery
	// A single lesson's box may have been rough, so the same view is worth learning again once the outline has trimmed it.
	isTrimmed := t.isTaughtOnce() && t.age.Seconds() >= trimming && y.count(t.tm, selfTaught) == 0
	isNew := isTrimmed || found.match < newBelow
	isClear := t.shortMatch.Match >= steadyAbove && t.hit >= 0
	isInFrame := t.box.Intersect(scene.Whole).Area() >= 0.85*t.box.Area()
	if isDue && isNew && isClear && isInFrame {
		g.guessed = now
		y.guess(t)
	}
	return hasKept
}

// guess recruits a neuron for a track's view, if there is room.
func (y *Y) guess(t *track) {
	guesses := slices.DeleteFunc(slices.Clone(y.connected(t.tm)), func(n *neuron) bool { return n.guessedBy == 0 })
	if len(guesses) >= mostSelfTaught {
		y.retire(leastUseful(guesses))
	} else if len(y.neurons) >= MostNeurons {
		return
	}
	fadeUse(guesses)
	n := y.learnNew(y.detector, t.at.box(y.detector.frame, t.aspect), t.tm)
	n.Shape.fadeGround(&t.outline)
	n.Coarse.fadeGround(&t.outline)
	n.SelfTaught, n.Use, n.guessedBy = true, firstUse, t.id
}

func fadeUse(neurons []*neuron) {
	for _, n := range neurons {
		n.Use *= useFades
	}
}

// settleGuesses keeps the guesses of a track that has led back to a teacher's view without a break, and reports whether there were any.
// The name's other guesses may have been of something else, and go.
func (y *Y) settleGuesses(t *track) (hasKept bool) {
	if !slices.ContainsFunc(y.connected(t.tm), func(n *neuron) bool { return n.guessedBy != 0 }) {
		return false
	}
	for _, n := range y.connected(t.tm) {
		switch {
		case n.guessedBy == t.id && !t.guessing.isBroken:
			n.guessedBy, hasKept = 0, true
		case n.guessedBy != 0:
			y.retire(n)
		}
	}
	if hasKept {
		fadeUse(y.connected(t.tm))
	}
	for y.index(); y.count(t.tm, selfTaught) > mostSelfTaught; y.index() {
		y.retire(leastUseful(y.connected(t.tm)))
	}
	return hasKept
}
