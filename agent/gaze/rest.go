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
	// restSmoothing is the seconds over which bearings are averaged. It keeps one stray sight from waking the servos.
	restSmoothing = 0.04
	// mostLeewaysOff is how many leeways the head may be off a target and still rest. More leaves it further off centre.
	mostLeewaysOff = 3
)

// rest leaves the servos alone while a target is still, so that they neither buzz nor wear.
type rest struct {
	mean   scene.Pose    // mean is the average of recent bearings.
	anchor scene.Pose    // anchor is the bearing that the mean has stayed near.
	stayed time.Duration // stayed is how long the mean has been near the anchor.
}

// update takes in a target's bearing and size, and how far off it the head is within its travel.
// It reports whether the head may stay as it is.
func (r *rest) update(bearing scene.Pose, offTarget, size scene.Degrees, period time.Duration) bool {
	share := 1 - math.Exp(-period.Seconds()/restSmoothing)
	r.mean = r.mean.Plus(share, bearing.Minus(r.mean))
	allowed := max(leeway, leewayShare*size)
	strayed := r.mean.Minus(r.anchor).Length()
	if strayed > allowed || offTarget > mostLeewaysOff*allowed {
		r.anchor = r.mean
		r.stayed = 0
	}
	if r.stayed < restAfter {
		r.stayed += period
		if r.stayed >= restAfter {
			r.anchor = r.mean
		}
	}
	return r.stayed >= restAfter
}
