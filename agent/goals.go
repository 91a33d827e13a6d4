package agent

import (
	"slices"
	"time"

	"wwn/brain"
	"wwn/scene"
	"wwn/teacher/protocol"
)

const (
	// returnWithin is how long the head looks for a thing where it was when it was taught.
	returnWithin = 2 * time.Second
	// awaitedFor is how long a thing that was not there gets attention as soon as it shows.
	awaitedFor = time.Minute
	// probation is how long a thing that a teacher has pointed out stays the goal once it is found.
	// The brain is not yet sure of it then, so a better known thing could take its attention.
	probation = time.Second
)

// goal is a thing to look for, which is the paper's type-goal mode. The zero goal is free viewing.
type goal struct {
	label string
	// bearing is where the thing is expected, until it is found. The head turns there.
	bearing *scene.Pose
	// hasTriedBearing is set once the brain has looked at that place, after which it searches the whole frame.
	hasTriedBearing bool
}

// goals are the one that a teacher has set, and a temporary one that a lesson has led to.
type goals struct {
	standing  goal
	temporary goal
	until     time.Duration // The temporary goal ends then.
	// awaited is the name that a late lesson has taught, until its thing is attended or awaitedUntil has come.
	awaited      string
	awaitedUntil time.Duration
}

// current returns the goal that counts at a time.
func (g *goals) current(now time.Duration) *goal {
	if g.temporary.label != "" && now < g.until {
		return &g.temporary
	}
	return &g.standing
}

// setStanding sets the teacher's goal, which ends a temporary one for another thing.
func (g *goals) setStanding(label string) {
	g.standing = goal{label: label}
	if label != "" && label != g.temporary.label {
		g.endTemporary()
	}
}

// setTemporary sets a goal for a while, unless the teacher has set another.
func (g *goals) setTemporary(next goal, until time.Duration) {
	if g.standing.label == "" || g.standing.label == next.label {
		g.temporary, g.until = next, until
	}
}

// await makes a name the goal as soon as its thing is seen, since a teacher who has taught it expects it to be followed.
func (g *goals) await(label string, now time.Duration) {
	g.awaited, g.awaitedUntil = label, now+awaitedFor
}

// notice ends the wait for a thing if it is in a sight, and gives it attention.
func (g *goals) notice(sight *protocol.Sight, now time.Duration) {
	if g.awaited == "" || now >= g.awaitedUntil {
		return
	}
	isAwaited := func(t protocol.Thing) bool { return string(t.Label) == g.awaited }
	if isAwaited(sight.Thing) || slices.ContainsFunc(sight.Others, isAwaited) {
		g.setTemporary(goal{label: g.awaited}, now+probation)
		g.awaited = ""
	}
}

// endTemporary drops all that a lesson has led to.
func (g *goals) endTemporary() { g.temporary, g.awaited = goal{}, "" }

// keepOnly drops any goal that is not among some labels.
func (g *goals) keepOnly(labels []string) {
	for _, each := range []*goal{&g.standing, &g.temporary} {
		if !slices.Contains(labels, each.label) {
			*each = goal{}
		}
	}
	if !slices.Contains(labels, g.awaited) {
		g.awaited = ""
	}
}

// lookFor sets the standing goal. The empty label is free viewing.
func (e *Engine) lookFor(label string) error {
	if err := e.memory.Brain.Check(nil, brain.LookFor(label)); err != nil {
		return err
	}
	e.goals.setStanding(label)
	if label != "" {
		e.steering.gaze.Hunt()
	}
	return nil
}

// pursueGoal ticks the brain on the newest frame under the current goal, and returns that as supervision.
func (e *Engine) pursueGoal(newest *moment) (supervision brain.Supervision) {
	g := e.goals.current(e.camera.now)
	if g.label != "" {
		supervision = brain.LookFor(g.label)
	}
	if !e.findAtBearing(g, newest) {
		_ = e.see(supervision) // A goal's label is always a known one, and a goal needs no room.
	}
	e.goals.notice(&e.attention.sight, e.camera.now)
	return supervision
}

// findAtBearing has the brain look for a goal's thing where it is expected, once, and reports whether it was there.
func (e *Engine) findAtBearing(g *goal, newest *moment) bool {
	if g.bearing == nil || g.hasTriedBearing {
		return false
	}
	g.hasTriedBearing = true
	there := brain.WhatIsAt(e.lens(newest).Project(newest.sight.Pose, *g.bearing))
	there.Imposed |= brain.TM
	there.Label = g.label
	return e.see(there) == nil && e.attention.sight.Label != "" // It is refused if the place is out of view.
}
