package gaze

import (
	"math"
	"time"

	"wwn/scene"
)

const (
	// forgetAfter is the gap between sightings after which a target's rate means nothing.
	forgetAfter = 300 * time.Millisecond
	// jump is the surprise from which a bearing is taken for a new target, and not for
	// speed; jumpSpeed is what a second between sightings adds to it.
	jump, jumpSpeed = 3, 30 // degrees
	// farthestAhead is the most latency that is made up for. Past that, looking ahead adds more noise than it saves lag.
	farthestAhead = 0.23 // seconds
)

// How far a bearing is doubted. More is smoother, and later.
const (
	sightError = 0.085 // degrees, at least
	// A thing that the brain places less surely is doubted by its noise, averaged over noiseMemory, less what any turn brings.
	noiseMemory = 4    // seconds
	noiseFree   = 0.11 // degrees
	// While the head turns, the servo's steps and the doubt in the frame's time add to that.
	steppedError = 0.26  // degrees
	timeError    = 0.009 // seconds
	// slip is the share of a catching-up turn that may be lost in the model. It keeps a wrong pose from passing for the target's speed, which would ring.
	slip = 0.5
)

// pursuit is the following of one target.
type pursuit struct {
	tracking bool
	seen     time.Duration // when the last frame with the target was taken
	track    track
	rest     rest
	surprise scene.Pose // of the last bearing
	noise    float64    // degrees by which one surprise usually differs from the last
}

// Follow turns the head to where a target of the given size will be, from its bearing in the newest frame.
func (g *Gaze) Follow(bearing scene.Pose, size scene.Degrees, taken time.Duration) error {
	g.estimate(bearing, taken)
	g.search = search{due: true}
	p, now := &g.pursuit, g.now()
	if p.rest.keeps(bearing, g.head.Nearest(bearing).Minus(g.model.poseAt(now)).Length(), size, g.period) {
		return g.Stay()
	}
	// The order stands until the next frame, so it aims into that time, and the servo trails it by its lag.
	age := min((now-taken).Seconds()+g.calibration.Latency, farthestAhead)
	aim, rate := p.track.ahead(age + g.period.Seconds()/3)
	return g.Point(aim.Plus(g.calibration.Lag, rate))
}

func abs(d scene.Degrees) scene.Degrees { return max(d, -d) }

func (g *Gaze) estimate(bearing scene.Pose, taken time.Duration) {
	const moment, turning = 20 * time.Millisecond, 5 // degrees a second
	p, gap := &g.pursuit, (taken - g.pursuit.seen).Seconds()
	var surprise, rate scene.Pose
	if p.tracking = p.tracking && gap > 0 && gap <= forgetAfter.Seconds(); p.tracking {
		var expected scene.Pose
		expected, rate = p.track.ahead(gap)
		surprise = bearing.Minus(expected)
		p.tracking = float64(surprise.Length()) <= jump+jumpSpeed*gap
	}
	if p.tracking { // a turn surprises for several frames in a row, and noise differently in each
		p.noise += (1 - math.Exp(-gap/noiseMemory)) * (float64(surprise.Minus(p.surprise).Length()) - p.noise)
	}
	var doubts [2]doubt
	for axis, turned := range g.PoseAt(taken + moment/2).Minus(g.PoseAt(taken - moment/2)).Axes() {
		speed := turned / scene.Degrees(moment.Seconds())
		doubts[axis] = doubt{
			passing: math.Hypot(max(sightError, p.noise-noiseFree)+steppedError*min(float64(abs(speed))/turning, 1), timeError*float64(speed)),
			lasting: slip * gap * float64(abs(speed-rate.Axes()[axis])),
		}
	}
	if p.tracking {
		p.track.see(bearing, gap, doubts)
	} else {
		p.track.start(bearing, doubts)
		surprise = scene.Pose{}
	}
	p.tracking, p.seen, p.surprise = true, taken, surprise
}
