package gaze

import (
	"math"
	"time"

	"wwn/scene"
)

const (
	// leeway is how far a target may stray before resting servos wake. A large
	// thing's centre is less sure, so it gets leewayShare of its size if that is more.
	leeway      scene.Degrees = 0.9
	leewayShare scene.Degrees = 0.07
	// restAfter is how long a target must stay put. It is longer than a hand's pause, since waking costs a frame or two.
	restAfter = 1500 * time.Millisecond
	// restSmoothing keeps one stray sight from waking the servos.
	restSmoothing = 0.04 // seconds
)

// rest leaves the servos alone while a target is still, so that they neither buzz nor wear.
type rest struct {
	mean   scene.Pose    // of recent bearings
	anchor scene.Pose    // what that has stayed near
	stayed time.Duration // so long
}

// keeps takes in a target's bearing and size, and how far off it the head is within its travel.
// It reports whether the head may stay as it is.
func (r *rest) keeps(bearing scene.Pose, off, size scene.Degrees, period time.Duration) bool {
	r.mean = r.mean.Plus(1-math.Exp(-period.Seconds()/restSmoothing), bearing.Minus(r.mean))
	way := max(leeway, leewayShare*size)
	if r.mean.Minus(r.anchor).Length() > way || off > 3*way {
		r.anchor, r.stayed = r.mean, 0
	}
	if r.stayed < restAfter {
		if r.stayed += period; r.stayed >= restAfter {
			r.anchor = r.mean
		}
	}
	return r.stayed >= restAfter
}
