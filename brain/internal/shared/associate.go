package shared

import (
	"math"

	"wwn/scene"
)

// displaceOdds is by how much a detection's log-odds must beat a confirmed track's likeness in order to take over its place.
const displaceOdds = 3

// fastestHidden is how fast a hidden thing may leave its course, in its own sizes a second. More gives more twins its id.
const fastestHidden = 4

// associate gives a detection that fires to the track that it belongs to, or else to a new one.
func (ts *Tracks) associate(found *Detection) {
	// The tracks that are already there have the first claim, and the eldest of them comes first.
	var there *track
	for _, t := range ts.all {
		if !t.isVisible() || !t.isOn(found) {
			continue
		}
		if !found.displaces(t) {
			return
		}
		if there == nil {
			there = t
		}
	}
	if there != nil && there.tm == found.Type { // The detection has a better box for the same thing.
		ts.place(there, found)
		return
	}
	ts.remove(there) // It was something else, so it does not keep its id.
	t := ts.nearestLost(found)
	if t == nil {
		t = ts.add()
	}
	if t != nil {
		ts.place(t, found)
		t.status, t.logOdds = tentative, firstOdds
		t.wasSure = found.taughtOdds >= sureOdds
	}
}

// nearestLost returns the nearest track of a detection's name that is lost and could have got there, or nil.
func (ts *Tracks) nearestLost(found *Detection) (nearest *track) {
	at, _ := columnOf(ts.detector.frame, found.Box)
	least := math.Inf(1)
	for _, t := range ts.all {
		distance := at.distance(t.at)
		isWithinReach := distance < objectSide*(1+fastestHidden*(permanence-t.patience).Seconds())+leastReach
		if t.tm == found.Type && !t.isVisible() && isWithinReach && distance < least {
			nearest, least = t, distance
		}
	}
	return nearest
}

// isOn reports whether a detection is of the track's thing, or of a part of it.
func (t *track) isOn(found *Detection) bool {
	return t.tm == found.Type && isMostlyWithin(t.box, found.Box) || t.box.IsOnSameThing(found.Box)
}

// isMostlyWithin reports whether most of the smaller of two boxes is within the other.
func isMostlyWithin(a, b scene.Box) bool { return a.Intersect(b).Area() > min(a.Area(), b.Area())/2 }

// displaces reports whether a detection is believed over the track that is at its place.
func (f *Detection) displaces(t *track) bool {
	margin := displaceOdds * t.logOdds / mostOdds
	if f.Type == t.tm {
		return f.taughtOdds >= max(t.taughtLikeness(), findOdds)+margin
	}
	return f.LogOdds >= max(t.likenessNow(), t.likeness, findOdds)+margin
}
