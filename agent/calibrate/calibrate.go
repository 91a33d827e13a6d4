// Package calibrate measures a camera on a head, by moving the head and watching the picture shift.
package calibrate

import (
	"time"

	"wwn/effectors"
	"wwn/scene"
)

const (
	// settle is the wait before each axis. It is longer than any latency.
	settle = 900 * time.Millisecond
	// eachMove is no multiple of a usual frame period, so that frames fall at all stages of a move.
	eachMove = 530 * time.Millisecond
	// mostFrames bounds the work of solving; a faster camera has frames passed over.
	mostFrames = 40 // a second
)

// swing is the angles that an axis visits, as shares of the whole swing. Moves that go
// on and moves that turn back tell the slack from the lens.
var swing = [...]scene.Degrees{1, -1, -0.4, 0.3, 1, 0, -1, 0}

// axisTakes is the time for one axis.
const axisTakes = settle + time.Duration(len(swing))*eachMove

// Run is one calibration's moves, and what the camera saw of them.
type Run struct {
	head    *effectors.Head
	wiring  effectors.Wiring
	maySwap bool
	last    time.Duration // when it was last stepped
	aspect  float64
	began   time.Duration
	begun   bool
	broken  bool // by a pause in the frames
	records [2]record
}

// record is what happened while one axis moved.
type record struct {
	orders []sample
	frames []thumbnail // the first is from before it moved
}

// sample is an angle or a shift at a time.
type sample struct {
	at    time.Duration
	value float64
}

// Begin returns a run on a head, which it only asks where it is.
func Begin(head *effectors.Head) *Run {
	return &Run{head: head, wiring: head.Wiring(), maySwap: head.Settings().MaySwap()}
}

// Step takes in a frame, has turn move the head, and reports whether the run is over.
func (r *Run) Step(f *scene.Frame, now time.Duration, turn func(scene.Pose) error) (over bool, err error) {
	if !r.begun {
		r.aspect, r.began, r.last = f.Aspect(), now, now
		r.begun = r.head.Ready() && r.head.Pose() == scene.Pose{}
		return false, turn(scene.Pose{})
	}
	if r.broken = now-r.last > eachMove; r.broken {
		return true, nil
	}
	r.last = now
	// The picture is behind the orders, so each axis is watched through the wait before the next.
	since := now - r.began
	watched := int((since - settle + eachMove/4) / axisTakes)
	if watched >= len(r.records) {
		return true, nil
	}
	if record := &r.records[watched]; since >= settle-eachMove/4 && (len(record.frames) == 0 || f.Taken-record.frames[len(record.frames)-1].taken >= time.Second/mostFrames) {
		record.frames = append(record.frames, shrink(f))
	}
	axis, move := int(since/axisTakes), since%axisTakes-settle
	var aim [2]scene.Degrees
	if move >= 0 && axis < len(aim) {
		aim[axis] = effectors.CalibrationSwing * swing[move/eachMove]
	}
	err = turn(scene.Pose{Pan: aim[0], Tilt: aim[1]})
	r.records[watched].orders = append(r.records[watched].orders, sample{now, float64(r.head.Pose().Axes()[watched])})
	return false, err
}
