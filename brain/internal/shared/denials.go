package shared

import (
	"slices"
	"time"

	"wwn/scene"
)

// A neuron for "not that" wins the column that its thing lies on. A name could still win a column
// beside that, with a part of the thing or with some of its background. So the whole place is inhibited for a while.
const (
	denialLasts = time.Second
	mostDenials = 16
)

// denial is a place where a teacher's "not that" has won.
type denial struct {
	box     scene.Box
	logOdds float32
	at      time.Duration
}

// deny inhibits the place of a detection, and drops any track there that it is believed over.
func (ts *Tracks) deny(found *Detection) {
	ts.denials = slices.DeleteFunc(ts.denials, func(old denial) bool { return old.box.Overlap(found.Box) >= sameBox })
	if len(ts.denials) < mostDenials {
		ts.denials = append(ts.denials, denial{found.Box, found.LogOdds, ts.detector.frame.Taken})
	}
	ts.drop(func(t *track) bool { return !t.isNamed && t.isOn(found) && found.displaces(t) })
}

// isDenied reports whether a detection is in an inhibited place, and less sure than what won there.
func (ts *Tracks) isDenied(found *Detection) bool {
	return slices.ContainsFunc(ts.denials, func(d denial) bool {
		return isMostlyWithin(d.box, found.Box) && found.LogOdds < d.logOdds
	})
}

// carryDenials moves the inhibited places with the picture, and drops those that are old or of another scene.
func (ts *Tracks) carryDenials(isCut bool) {
	ts.denials = slices.DeleteFunc(ts.denials, func(d denial) bool {
		return isCut || (ts.detector.frame.Taken-d.at).Abs() > denialLasts
	})
	for i, d := range ts.denials {
		ts.denials[i].box = ts.carried(d.box)
	}
}
