package agent

import (
	"errors"

	"wwn/agent/calibrate"
	"wwn/agent/gaze"
	"wwn/scene"
	"wwn/teacher/protocol"
)

var errNoHead = errors.New("this robot has no head that moves")

// obey moves the head as the owner has it, or as a calibration does, and reports whether either has it.
func (a *Agent) obey(f *scene.Frame) (had bool, err error) {
	switch {
	case a.calibrating != nil && a.measured:
		return true, a.gaze.Stay()
	case a.calibrating != nil:
		a.measured, err = a.calibrating.Step(f, a.gaze.Now(), a.gaze.Point)
		return true, err
	case a.held != nil:
		return true, a.gaze.Point(*a.held)
	}
	return false, nil
}

// steer moves the head for the newest frame: after the attended thing, or in search of it.
func (a *Agent) steer(now *moment) error {
	if had, err := a.obey(now.frame); had {
		return err
	}
	sight, lens := now.sight, a.lens(now)
	switch {
	case a.notFollowing || a.unsure || !a.gaze.Head().Ready():
		a.gaze.Forget()
		return a.gaze.Stay()
	case a.now < a.still:
		return a.gaze.Stay()
	case a.handover.label != "": // it may have gone out of view while it was being named
		return a.gaze.Point(a.handover.bearing)
	case sight.Label == "":
		return a.gaze.Seek(lens)
	}
	return a.gaze.Follow(lens.Bearing(sight.Pose, sight.Box.Centre()), lens.Spans(sight.Box).Length(), a.now)
}

// direct carries out the owner's order to the head.
func (a *Agent) direct(m protocol.Message) error {
	if !a.gaze.Head().Moves() {
		return errNoHead
	}
	switch here := a.gaze.Head().Pose(); {
	case m.Pose != nil:
		a.held = m.Pose
	case m.By != nil:
		a.held = new(here.Plus(1, *m.By))
	case m.Do == protocol.HeadHome:
		a.held = &scene.Pose{}
	case m.Do == protocol.HeadStop:
		a.held = &here
	default:
		a.held = nil
	}
	a.gaze.Forget()
	return nil
}

// Calibrate has the coming frames measure the camera and head, until Measured has the run.
func (a *Agent) Calibrate() error {
	switch {
	case !a.gaze.Head().Moves():
		return errNoHead
	case a.calibrating != nil:
		return errors.New("it is being calibrated already")
	}
	a.calibrating, a.measured = calibrate.Begin(a.gaze.Head()), false
	return nil
}

// Measured returns the calibration's run once it is over. The head waits for EndCalibration.
func (a *Agent) Measured() *calibrate.Run {
	if !a.measured {
		return nil
	}
	return a.calibrating
}

// EndCalibration gives the head back, with a new calibration unless that is nil.
func (a *Agent) EndCalibration(c *gaze.Calibration) {
	if a.calibrating, a.measured = nil, false; c != nil {
		a.gaze.Calibrate(*c)
		a.unsure, a.held = false, nil
	}
	a.gaze.Forget()
}

func (a *Agent) headState() string {
	switch {
	case !a.gaze.Head().Moves():
		return "none"
	case a.calibrating != nil:
		return "calibrating"
	case a.held != nil:
		return "held"
	}
	return "free"
}
