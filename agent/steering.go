package agent

import (
	"errors"

	"wwn/scene"
	"wwn/teacher/protocol"
)

// steer moves the head for the newest frame: where the owner holds it, or else after the attended thing.
func (a *Agent) steer(now *moment) error {
	sight, taken := now.sight, now.frame.Taken
	switch {
	case a.held != nil:
		return a.gaze.Point(*a.held, taken, a.period)
	case a.lazy || taken < a.still:
		return nil
	case a.handover.label != "": // it may have gone out of view while it was being named
		return a.gaze.Point(a.handover.bearing, taken, a.period)
	case sight.Label == "":
		return nil
	}
	return a.gaze.Follow(a.lens(now).Bearing(sight.Pose, sight.Box.Centre()), taken, a.period)
}

// direct carries out the owner's order to the head.
func (a *Agent) direct(m protocol.Message) error {
	if !a.gaze.Moves() {
		return errors.New("this robot has no head that moves")
	}
	switch here := a.gaze.Ordered(); {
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
	return nil
}

func (a *Agent) headState() string {
	switch {
	case !a.gaze.Moves():
		return "none"
	case a.held != nil:
		return "held"
	}
	return "free"
}
