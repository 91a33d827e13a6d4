package shared

import (
	"math"
)

// Twins look the same, so while they cross only their courses tell them apart.
const (
	// crossingWithin is the distance, in cells, within which a track learns nothing, since it would learn its twin.
	crossingWithin = 6
	// crossingSlip is how far from its course, in cells, it may then be drawn. A match further off is taken for the twin.
	crossingSlip = 0.8
	// crossingSpeed is the difference in velocity, in cells a second, from which two tracks in one place are taken to be passing.
	crossingSpeed = 8
	// twinsWithin is by how much the likeness of two twins may differ, in log-odds.
	twinsWithin = 5
	// sameBox is the overlap from which two boxes are on one thing.
	sameBox = 0.6
)

// twinNear returns the nearest other confirmed track of the same name, if it is expected close enough to be mistaken for this one.
func (ts *Tracks) twinNear(t *track) (twin *track) {
	nearest := 2 * objectSide
	for _, other := range ts.all {
		distance := t.expected.distance(other.expected)
		if other != t && other.tm == t.tm && other.status == confirmed && distance < nearest {
			twin, nearest = other, distance
		}
	}
	return twin
}

// twinBar returns the likeness that a thing needs beside the confirmed tracks of its name, leaving out except, which may be nil.
// Twins look alike, so what looks far less like the name than they do is background that a lesson took in, or a track that has strayed.
func (ts *Tracks) twinBar(tm int, except *track) float32 {
	bar := float32(math.Inf(-1))
	for _, other := range ts.all {
		if other != except && other.tm == tm && other.status == confirmed && other.likeness >= findOdds {
			bar = max(bar, min(other.likeness-twinsWithin, sureOdds))
		}
	}
	return bar
}

// isSuspect reports whether a track has probably strayed, or was never on a thing of its name, given its twinBar.
func (ts *Tracks) isSuspect(t *track, bar float32) bool {
	isSecond := ts.attended != nil && ts.attended != t && ts.attended.tm == t.tm
	wasNeverSure := t.bestLikeness < sureOdds
	return t.likeness < doubtOdds && (t.likeness < bar || isSecond && wasNeverSure)
}

// inhibit vetoes the columns of a map, which is round where a track is expected, that are nearer to where its twin is.
func inhibit(pre []float32, m *featureMap, twin *track) {
	for i := range pre {
		if c := m.middle.moved(m.offset(i)); c.distance(twin.expected) < c.distance(m.middle) {
			pre[i] = veto
		}
	}
}

// separate loses any track that is on the same thing as a better one. Its own thing is then most often hidden behind that.
func (ts *Tracks) separate() {
	for i, a := range ts.all {
		for _, b := range ts.all[:i] {
			if !a.isVisible() || !b.isVisible() || a.box.Overlap(b.box) < sameBox || arePassing(a, b) {
				continue
			}
			worse := a
			if a.outranks(b) {
				worse = b
			}
			worse.lose()
			worse.logOdds = goneOdds
			worse.coast(ts.detector.frame)
		}
	}
}

// arePassing reports whether two tracks are twins on different courses.
func arePassing(a, b *track) bool {
	speed := math.Hypot(a.velocity.X-b.velocity.X, a.velocity.Y-b.velocity.Y) / a.at.cell
	return a.tm == b.tm && a.wasVisible && b.wasVisible && a.status == confirmed && b.status == confirmed && speed > crossingSpeed
}

// outranks reports whether a track has the better claim to a thing. A lost one does not come back on its twin's.
func (t *track) outranks(other *track) bool {
	if t.tm == other.tm && t.wasVisible != other.wasVisible {
		return t.wasVisible
	}
	return t.fit() > other.fit()
}

// fit is how well a track's neurons explain what is at its place.
func (t *track) fit() float32 { return t.shortMatch.Match + t.longMatch.Match + t.logOdds/mostOdds }
