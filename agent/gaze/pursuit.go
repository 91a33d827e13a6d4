package gaze

import (
	"math"
	"time"

	"wwn/scene"
)

const (
	// forgetAfter is the gap between sightings after which a target's rate means nothing.
	forgetAfter = 300 * time.Millisecond
	// jump is the surprise, in degrees, from which a bearing is taken for a new target and not for speed.
	jump = 3
	// jumpSpeed is the degrees that each second between sightings adds to jump.
	jumpSpeed = 30
	// farthestAhead is the most latency, in seconds, that is made up for.
	// Past that, looking ahead adds more noise than it saves lag.
	farthestAhead = 0.23
)

// These constants say how uncertain a bearing is. More uncertainty makes the head smoother, and later.
const (
	// sightError is the least error of a bearing, in degrees.
	sightError = 0.085
	// noiseMemory is the seconds over which a target's noise is averaged.
	// A target that the brain places less surely has that noise as its error, less noiseFree.
	noiseMemory = 4
	// noiseFree is the degrees of noise that any turn brings, and that therefore do not count.
	noiseFree = 0.11
	// steppedError is the degrees that the servo's steps add while the head turns.
	steppedError = 0.26
	// turningSpeed is the degrees a second from which all of steppedError counts.
	turningSpeed = 5
	// timeError is the error of a frame's time, in seconds, which adds to that of the bearing while the head turns.
	timeError = 0.009
	// slip is the share of a catching-up turn that may be lost in the model.
	// It keeps a wrong pose from passing for the target's speed, which would ring.
	slip = 0.5
	// speedWindow is the time over which the head's speed is measured.
	speedWindow = 20 * time.Millisecond
)

// pursuit is the following of one target.
type pursuit struct {
	tracking bool
	// seen is when the last frame with the target was taken.
	seen  time.Duration
	track track
	rest  rest
	// surprise is how far the last bearing was from the one expected.
	surprise scene.Pose
	// noise is the degrees by which one surprise usually differs from the last.
	noise float64
}

// Follow turns the head to where a target of the given size will be, from its bearing in the newest frame.
func (g *Gaze) Follow(bearing scene.Pose, size scene.Degrees, taken time.Duration) error {
	g.estimate(bearing, taken)
	g.search = search{due: true}
	now := g.now()
	offTarget := g.head.Nearest(bearing).Minus(g.model.poseAt(now)).Length()
	resting := g.pursuit.rest.update(bearing, offTarget, size, g.period)
	if resting {
		return g.Stay()
	}
	// The order stands until the next frame, so it aims into that time, and the servo trails it by its lag.
	age := min((now-taken).Seconds()+g.calibration.Latency, farthestAhead)
	aim, rate := g.pursuit.track.ahead(age + g.period.Seconds()/3)
	return g.Point(aim.Plus(g.calibration.Lag, rate))
}

func abs(d scene.Degrees) scene.Degrees { return max(d, -d) }

// estimate updates the track with a bearing. It starts a new track if the bearing is too late or too far off for the old one.
func (g *Gaze) estimate(bearing scene.Pose, taken time.Duration) {
	p := &g.pursuit
	gap := (taken - p.seen).Seconds()
	sameTarget := p.tracking && gap > 0 && gap <= forgetAfter.Seconds()
	var surprise, rate scene.Pose
	if sameTarget {
		var expected scene.Pose
		expected, rate = p.track.ahead(gap)
		surprise = bearing.Minus(expected)
		sameTarget = float64(surprise.Length()) <= jump+jumpSpeed*gap
	}
	if sameTarget {
		p.updateNoise(surprise, gap)
		p.track.update(bearing, gap, g.uncertainties(taken, gap, rate))
		p.surprise = surprise
	} else {
		p.track.start(bearing, g.uncertainties(taken, gap, rate))
		p.surprise = scene.Pose{}
	}
	p.tracking = true
	p.seen = taken
}

// updateNoise takes in a surprise that comes gap seconds after the last. Only the difference between them
// counts, since a turn surprises alike for several frames in a row, and noise differently in each.
func (p *pursuit) updateNoise(surprise scene.Pose, gap float64) {
	share := 1 - math.Exp(-gap/noiseMemory)
	difference := float64(surprise.Minus(p.surprise).Length())
	p.noise += share * (difference - p.noise)
}

// uncertainties returns the uncertainty on each axis of a bearing from the frame that was taken at a time,
// gap seconds after the last.
func (g *Gaze) uncertainties(taken time.Duration, gap float64, targetRate scene.Pose) (byAxis [2]uncertainty) {
	turn := g.PoseAt(taken + speedWindow/2).Minus(g.PoseAt(taken - speedWindow/2))
	for axis, turned := range turn.Axes() {
		speed := turned / scene.Degrees(speedWindow.Seconds())
		fromSight := max(sightError, g.pursuit.noise-noiseFree)
		fromSteps := steppedError * min(float64(abs(speed))/turningSpeed, 1)
		fromTiming := timeError * float64(speed)
		catchingUp := float64(abs(speed - targetRate.Axes()[axis]))
		byAxis[axis] = uncertainty{
			measurement: math.Hypot(fromSight+fromSteps, fromTiming),
			process:     slip * gap * catchingUp,
		}
	}
	return byAxis
}
