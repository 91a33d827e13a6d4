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
	// eachMove is the time for one move. It is no multiple of a usual frame period,
	// so that frames fall at all stages of a move.
	eachMove = 530 * time.Millisecond
	// mostFrames is the most frames kept in a second. It bounds the work of solving; a faster camera has frames passed over.
	mostFrames = 40
	// watchFrom is the time into an axis's wait from which it is watched, a little before its first move.
	watchFrom = settle - eachMove/4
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
	aspect  float64
	// begun is set once the head is ready and at home, and began is when that was.
	begun bool
	began time.Duration
	// lastStep is when Step was last called.
	lastStep time.Duration
	// interrupted is set if a pause in the frames has spoiled the run.
	interrupted bool
	records     [2]record
}

// record is what happened while one axis moved.
type record struct {
	orders []sample
	// frames begins with one from before the axis moved.
	frames []thumbnail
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
		r.aspect = f.Aspect()
		r.began = now
		r.lastStep = now
		r.begun = r.head.Ready() && r.head.Pose() == scene.Pose{}
		return false, turn(scene.Pose{})
	}
	r.interrupted = now-r.lastStep > eachMove
	if r.interrupted {
		return true, nil
	}
	r.lastStep = now

	// The picture is behind the orders, so each axis is watched through the wait before the next.
	elapsed := now - r.began
	watchedAxis := int((elapsed - watchFrom) / axisTakes)
	if watchedAxis >= len(r.records) {
		return true, nil
	}
	record := &r.records[watchedAxis]
	if elapsed >= watchFrom {
		record.addFrame(f)
	}
	err = turn(aimAt(elapsed))
	angle := r.head.Pose().Axes()[watchedAxis]
	record.orders = append(record.orders, sample{at: now, value: float64(angle)})
	return false, err
}

// addFrame keeps a thumbnail of a frame, unless it comes too soon after the last.
func (r *record) addFrame(f *scene.Frame) {
	if len(r.frames) == 0 || f.Taken-r.frames[len(r.frames)-1].taken >= time.Second/mostFrames {
		r.frames = append(r.frames, shrink(f))
	}
}

// aimAt returns where the head is to point at a time into the run.
func aimAt(elapsed time.Duration) scene.Pose {
	axis := int(elapsed / axisTakes)
	sinceFirstMove := elapsed%axisTakes - settle
	var aim [2]scene.Degrees
	if sinceFirstMove >= 0 && axis < len(aim) {
		aim[axis] = effectors.CalibrationSwing * swing[sinceFirstMove/eachMove]
	}
	return scene.Pose{Pan: aim[0], Tilt: aim[1]}
}
