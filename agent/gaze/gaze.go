// Package gaze keeps the head on a target.
//
// A frame is old by the time that it is understood, so steering by the target's
// place in the picture oscillates. Gaze works in bearings instead: the head's
// pose when the frame was taken, plus the target's offset through the lens.
package gaze

import (
	"math"
	"time"

	"wwn/effectors"
	"wwn/scene"
)

const (
	// smoothing is the time constant of the target's estimate. Shorter follows sharper turns, and jitters.
	smoothing = 0.09 // seconds
	// deadBand is the error that is left alone, so that servos rest while a target does.
	deadBand scene.Degrees = 0.6
	// jump is the surprise from which a bearing is taken for a new target, and not for speed.
	jump scene.Degrees = 7
	// forgetAfter is the gap between sightings after which a target's rate means nothing.
	forgetAfter = 300 * time.Millisecond
)

// Gaze steers one head.
type Gaze struct {
	head    *effectors.Head
	latency time.Duration
	model   model

	tracking bool
	seen     time.Duration // when the last frame with the target was taken
	bearing  scene.Pose    // the target's, then
	rate     scene.Pose    // degrees a second
}

// New returns the gaze of a head whose camera's frames arrive with the given latency.
func New(head *effectors.Head, latency time.Duration) *Gaze {
	return &Gaze{head: head, latency: latency, model: model{lag: head.Lag()}}
}

// PoseAt returns where the head pointed at a time in the last second or two.
func (g *Gaze) PoseAt(t time.Duration) scene.Pose { return g.model.poseAt(t) }

// Ordered returns where the head was last told to point.
func (g *Gaze) Ordered() scene.Pose { return g.model.ordered() }

// Moves reports whether the head can turn at all.
func (g *Gaze) Moves() bool { return g.head.Moves() }

// Hold leaves the head where it is, and forgets how the target was moving.
func (g *Gaze) Hold() { g.tracking = false }

// Follow turns the head to where a target will be, given its bearing in a frame
// that has just arrived, when that was taken, and the time between frames.
func (g *Gaze) Follow(bearing scene.Pose, taken, period time.Duration) error {
	g.estimate(bearing, taken)
	aim := g.bearing.Plus((g.latency+period/2).Seconds()+g.model.lag, g.rate)
	if aim.Minus(g.model.ordered()).Length() < deadBand {
		return nil
	}
	return g.Point(aim, taken, period)
}

// Point turns the head towards a pose, as a frame that was taken at the given time arrives.
func (g *Gaze) Point(aim scene.Pose, taken, period time.Duration) error {
	ordered, err := g.head.Turn(aim, period)
	g.model.order(taken+g.latency, ordered)
	return err
}

// estimate is a critically damped alpha-beta filter.
func (g *Gaze) estimate(bearing scene.Pose, taken time.Duration) {
	gap := taken - g.seen
	expected := g.bearing.Plus(gap.Seconds(), g.rate)
	surprise := bearing.Minus(expected)
	if !g.tracking || gap <= 0 || gap > forgetAfter || surprise.Length() > jump {
		g.bearing, g.rate = bearing, scene.Pose{}
	} else {
		keep := math.Exp(-gap.Seconds() / smoothing)
		g.bearing = expected.Plus(1-keep*keep, surprise)
		g.rate = g.rate.Plus((1-keep)*(1-keep)/gap.Seconds(), surprise)
	}
	g.tracking, g.seen = true, taken
}
