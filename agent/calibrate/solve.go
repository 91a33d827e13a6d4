package calibrate

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"wwn/agent/gaze"
	"wwn/effectors"
	"wwn/scene"
)

const (
	leastDetail = 0.8  // of a thumbnail, under which it shows only noise and shading
	leastShift  = 0.01 // of the frame, for a servo that moves at all
	mostAskew   = 0.5  // shift across a servo's line, over that along it
	// mostUnexplained is the share of the shifts that may be left over. A good run leaves a tenth of that, and a servo that meets a stop more.
	mostUnexplained = 0.015
	leastFrames     = 20
)

var axisNames = [...]string{"pan", "tilt"}

// Solve returns what a finished run has measured, or why it has measured nothing. It takes too long for a frame to wait.
func (r *Run) Solve() (c gaze.Calibration, err error) {
	if r.broken {
		return c, errors.New("the camera's frames paused: try again")
	}
	var traces []trace
	var moves []int // the picture's axis for each trace
	var wrong effectors.Wiring
	for axis, record := range r.records {
		if !slices.ContainsFunc(record.orders, func(o sample) bool { return o.value != 0 }) {
			continue // it has no travel
		}
		t, along, err := record.trace(axisNames[axis])
		if err != nil {
			return c, err
		}
		traces, moves, wrong.Swapped = append(traces, t), append(moves, along), along != axis
	}
	switch {
	case len(traces) == 0:
		return c, errors.New("neither servo has any travel: check min and max under [head.pan] and [head.tilt]")
	case len(moves) == 2 && moves[0] == moves[1]:
		return c, errors.New("both servos moved the picture the same way: check that the head is assembled as its maker shows")
	case r.wiring.Then(wrong).Swapped && !r.maySwap:
		return c, errors.New("pan and tilt are swapped: swap their plugs, and check that the camera is not on its side")
	}
	c = gaze.Guess
	var fits []fit
	c.Latency, c.Lag, fits = fitAll(traces)
	var spans [2]float64 // of the frame, at a focal length of 1
	for i, f := range fits {
		if !(f.unexplained <= mostUnexplained) {
			return c, fmt.Errorf("the picture did not keep time with the head: stand the robot firmly, face it to a still scene, and check the servos' power and that nothing stops them; a camera more than %v s behind cannot be followed with", gaze.LongestLatency)
		}
		wrong.Reversed[moves[i]], c.Slack[moves[i]] = f.gain < 0, scene.Degrees(scene.Round(float64(f.slack)))
		spans[moves[i]] = span(math.Abs(f.gain))
	}
	if spans[0] == 0 {
		spans[0] = spans[1] * r.aspect
	} else if spans[1] != 0 {
		c.Stretch = scene.Round(spans[1] * r.aspect / spans[0])
	}
	c.Wiring, c.Across = r.wiring.Then(wrong), scene.Degrees(scene.Round(float64(2*scene.FromRadians(math.Atan(spans[0]/2)))))
	c.Measured = true
	c.Latency, c.Lag = scene.Round(c.Latency), scene.Round(c.Lag)
	if err := c.Check(); err != nil {
		return c, fmt.Errorf("the result was not used, since %w: check that the camera is fixed to the head", err)
	}
	return c, nil
}

// span returns the size of the frame at a focal length of 1, from its mean shift for a degree.
// The rim of a flat picture moves more than the middle, by the square of its distance.
func span(gain float64) float64 {
	const rim = 0.033 // mean square distance from the middle under the correlator's window, in frames
	size := scene.Degrees(1).Radians() / gain
	return size * (1 + rim*size*size)
}

// trace returns the picture's shifts while a servo moved, and whether they were across (0) or down (1).
// A shift counts as positive if it is that of a turn to the right or up.
func (r record) trace(name string) (t trace, along int, err error) {
	if len(r.frames) < leastFrames {
		return t, 0, errors.New("the camera gave too few frames: it takes five a second at least")
	}
	if r.frames[0].detail() < leastDetail {
		return t, 0, errors.New("the scene is blank: take off the lens cap, light the room, and face the camera to something with detail")
	}
	var shifts [2][]sample
	var sizes [2][]float64
	c := newCorrelator(&r.frames[0])
	for i := range r.frames {
		p := c.shift(&r.frames[i])
		for axis, v := range [...]float64{-p.X, p.Y} {
			shifts[axis], sizes[axis] = append(shifts[axis], sample{r.frames[i].taken, v}), append(sizes[axis], math.Abs(v))
		}
	}
	usual := func(axis int) float64 { return slices.Sorted(slices.Values(sizes[axis]))[len(r.frames)*3/4] }
	if usual(1) > usual(0) {
		along = 1
	}
	switch {
	case usual(along) < leastShift:
		err = fmt.Errorf("the %s servo did not move the picture: check its plug, its channel and the servos' power, and that the camera is on the head", name)
	case usual(1-along) > mostAskew*usual(along):
		err = fmt.Errorf("the picture moved on a slant while %s was tried: face the camera to a still scene with detail, and mount it level", name)
	}
	return trace{r.orders, shifts[along]}, along, err
}
