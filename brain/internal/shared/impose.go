package shared

import (
	"wwn/brain/internal/dn"
	"wwn/scene"
)

// claim is what the brain has been saying of a box. The zero value is nothing.
type claim struct {
	tm int
	// isNamed is set if a teacher gave the name to this very thing.
	isNamed bool
}

// impose moves the tracks on to a frame in which a teacher says what is in a box.
// A named thing gets attention and a confirmed track, which is returned.
func (ts *Tracks) impose(box scene.Box, tm int) *track {
	isCut := ts.predict()
	taught := ts.nearestTo(box)
	if tm == dn.None {
		ts.remove(taught)
		ts.deny(&Detection{Box: box, LogOdds: mostOdds})
		ts.followExcept(nil, isCut)
		return nil
	}
	ts.denials = ts.denials[:0]
	// Any other track of that name is a mistake that the teacher is putting right, unless it is plainly a twin.
	ts.drop(func(t *track) bool { return t != taught && t.tm == tm && (t.likeness < sureOdds || !t.isVisible()) })
	if taught == nil {
		if len(ts.all) == mostTracks {
			ts.remove(ts.all[mostTracks-1])
		}
		taught = ts.add()
	}

	lesson := &Detection{Type: tm, Box: box, LogOdds: mostOdds, taughtOdds: mostOdds, match: 1}
	if taught.tm == tm && taught.isVisible() && !isCut {
		ts.correct(taught, lesson)
	} else {
		ts.place(taught, lesson)
	}
	taught.status, taught.logOdds, taught.patience = confirmed, mostOdds, permanence
	taught.isNamed = true
	taught.wasVisible = true // It is no lost track that has come back on a twin.
	ts.attended, ts.answered = taught, taught
	ts.followExcept(taught, isCut)
	return taught
}

// correct follows a track to a lesson's box. It keeps what it has learned of the thing, unless that had its sides far off.
func (ts *Tracks) correct(t *track, lesson *Detection) {
	ts.follow(t)
	if t.isVisible() && t.box.Overlap(lesson.Box) >= sameBox {
		t.moveTo(ts.detector.frame, lesson)
		return
	}
	velocity := t.velocity
	ts.place(t, lesson)
	t.velocity = velocity
}

// nearestTo returns the track, visible or not, that best overlaps a box, or nil if none is on the same thing.
func (ts *Tracks) nearestTo(box scene.Box) (nearest *track) {
	most := 0.0
	for _, t := range ts.all {
		place := t.at.box(ts.detector.frame, t.aspect)
		if overlap := place.Overlap(box); place.IsOnSameThing(box) && overlap > most {
			nearest, most = t, overlap
		}
	}
	return nearest
}

// claimOn returns the claim of the visible track that is on a box in the detector's frame.
// The tracks say nothing of a frame from long ago.
func (ts *Tracks) claimOn(box scene.Box) claim {
	for _, t := range ts.all {
		isRecent := (ts.detector.frame.Taken - t.followed).Abs() <= permanence
		if t.isVisible() && isRecent && t.box.IsOnSameThing(box) {
			return claim{t.tm, t.isNamed}
		}
	}
	return claim{}
}

// endAll drops every track, and returns the name and box of each that was visible.
func (ts *Tracks) endAll() (claims []Detection) {
	for _, t := range ts.all {
		if t.isVisible() {
			claims = append(claims, Detection{Type: t.tm, Box: t.matched.box(ts.detector.frame, t.aspect)})
		}
	}
	ts.drop(func(*track) bool { return true })
	return claims
}
