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
	// leastDetail is the detail, out of 255, under which a thumbnail shows only noise and shading.
	leastDetail = 0.8
	// leastShift is the fraction of the frame by which a servo that moves at all shifts the picture.
	leastShift = 0.01
	// mostAskew is the most shift across a servo's line, as a share of the shift along it.
	mostAskew = 0.5
	// mostUnexplained is the share of the shifts that may be left over.
	// A good run leaves a tenth of that, and a servo that meets a stop more.
	mostUnexplained = 0.015
	// leastFrames is the fewest frames from which an axis is measured.
	leastFrames = 20
)

var axisNames = [...]string{"pan", "tilt"}

// Solve returns what a finished run has measured, or why it has measured nothing. It takes too long for a frame to wait.
func (r *Run) Solve() (c gaze.Calibration, err error) {
	if r.interrupted {
		return c, errors.New("the camera's frames paused: try again")
	}
	traces, swapped, err := r.traces()
	if err != nil {
		return c, err
	}
	miswiring := effectors.Wiring{Swapped: swapped}
	if r.wiring.Then(miswiring).Swapped && !r.maySwap {
		return c, errors.New("pan and tilt are swapped: swap their plugs, and check that the camera is not on its side")
	}

	c = gaze.Guess
	var fits []fit
	c.Latency, c.Lag, fits = fitAll(traces)
	var spans [2]float64
	for i, f := range fits {
		explained := f.unexplained <= mostUnexplained // A value that is not a number fails this test too.
		if !explained {
			return c, fmt.Errorf("the picture did not keep time with the head: stand the robot firmly, face it to a still scene, "+
				"and check the servos' power and that nothing stops them; a camera more than %v s behind cannot be followed with",
				gaze.LongestLatency)
		}
		axis := traces[i].pictureAxis
		miswiring.Reversed[axis] = f.gain < 0
		c.Slack[axis] = scene.Degrees(scene.Round(float64(f.slack)))
		spans[axis] = span(math.Abs(f.gain))
	}
	setLens(&c, spans[0], spans[1], r.aspect)
	c.Wiring = r.wiring.Then(miswiring)
	c.Measured = true
	c.Latency = scene.Round(c.Latency)
	c.Lag = scene.Round(c.Lag)
	if err := c.Check(); err != nil {
		return c, fmt.Errorf("the result was not used, since %w: check that the camera is fixed to the head", err)
	}
	return c, nil
}

// traces returns a trace for each servo that has any travel, and whether each moved the picture as the other should.
func (r *Run) traces() (traces []trace, swapped bool, err error) {
	for axis, record := range r.records {
		hasTravel := slices.ContainsFunc(record.orders, func(order sample) bool { return order.value != 0 })
		if !hasTravel {
			continue
		}
		t, err := record.trace(axisNames[axis])
		if err != nil {
			return nil, false, err
		}
		traces = append(traces, t)
		swapped = t.pictureAxis != axis
	}
	switch {
	case len(traces) == 0:
		err = errors.New("neither servo has any travel: check min and max under [head.pan] and [head.tilt]")
	case len(traces) == 2 && traces[0].pictureAxis == traces[1].pictureAxis:
		err = errors.New("both servos moved the picture the same way: check that the head is assembled as its maker shows")
	}
	return traces, swapped, err
}

// setLens sets Across and Stretch from the frame's width and height at a focal length of 1.
// If either is 0, because it was not measured, Stretch is left as it is.
func setLens(c *gaze.Calibration, width, height, aspect float64) {
	if width == 0 {
		width = height * aspect
	} else if height != 0 {
		c.Stretch = scene.Round(height * aspect / width)
	}
	across := 2 * scene.FromRadians(math.Atan(width/2))
	c.Across = scene.Degrees(scene.Round(float64(across)))
}

// span returns the size of the frame at a focal length of 1, from its mean shift for a degree.
// The rim of a flat picture moves more than the middle, by the square of its distance.
func span(gain float64) float64 {
	// This is the mean square distance from the middle under the correlator's window, in frames.
	const meanSquareDistance = 0.033
	size := scene.Degrees(1).Radians() / gain
	return size * (1 + meanSquareDistance*size*size)
}

// trace returns the picture's shifts while the named servo moved, on the axis that it moved along.
func (r *record) trace(name string) (trace, error) {
	if len(r.frames) < leastFrames {
		return trace{}, errors.New("the camera gave too few frames: it takes five a second at least")
	}
	if r.frames[0].detail() < leastDetail {
		return trace{}, errors.New("the scene is blank: " +
			"take off the lens cap, light the room, and face the camera to something with detail")
	}
	shifts := r.shifts()
	sizes := [2]float64{usualSize(shifts[0]), usualSize(shifts[1])}
	along := 0
	if sizes[1] > sizes[0] {
		along = 1
	}
	if sizes[along] < leastShift {
		return trace{}, fmt.Errorf("the %s servo did not move the picture: "+
			"check its plug, its channel and the servos' power, and that the camera is on the head", name)
	}
	if sizes[1-along] > mostAskew*sizes[along] {
		return trace{}, fmt.Errorf("the picture moved on a slant while %s was tried: "+
			"face the camera to a still scene with detail, and mount it level", name)
	}
	return trace{orders: r.orders, shifts: shifts[along], pictureAxis: along}, nil
}

// shifts returns each frame's shift from the first, across and down.
// A shift counts as positive if it is that of a turn to the right or up.
func (r *record) shifts() (byAxis [2][]sample) {
	correlator := newCorrelator(&r.frames[0])
	for i := range r.frames {
		frame := &r.frames[i]
		shift := correlator.shift(frame)
		byAxis[0] = append(byAxis[0], sample{at: frame.taken, value: -shift.X})
		byAxis[1] = append(byAxis[1], sample{at: frame.taken, value: shift.Y})
	}
	return byAxis
}

// usualSize returns the upper quartile of the sizes of some shifts.
func usualSize(shifts []sample) float64 {
	sizes := make([]float64, len(shifts))
	for i, shift := range shifts {
		sizes[i] = math.Abs(shift.value)
	}
	slices.Sort(sizes)
	return sizes[len(sizes)*3/4]
}
