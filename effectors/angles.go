package effectors

import (
	"errors"

	"wwn/scene"
)

// Own is the kind of a head that [FromAngles] has made.
const Own Kind = "own"

// PanTilt is a head of your own.
type PanTilt interface {
	// Point sets off towards a pose, in degrees right and up from home. It must not wait for the head to get there.
	Point(scene.Pose) error
}

// FromAngles returns the driver of a head of your own, which may turn up to the given degrees to either side of home.
// The head is never told a pose beyond those, nor to turn faster than hobby servos can. It is sent home when it is halted.
func FromAngles(head PanTilt, reach scene.Pose) (*Head, error) {
	const farthest = 90
	if head == nil {
		return nil, errors.New("there is no head")
	}
	for _, angle := range reach.Axes() {
		if !(angle >= 0 && angle <= farthest) {
			return nil, errors.New("a head's reach must be from 0 to 90 degrees")
		}
	}
	s := Defaults()
	s.Kind, s.PlugsChecked = Own, true
	s.Pan.Min, s.Pan.Max = -reach.Pan, reach.Pan
	s.Tilt.Min, s.Tilt.Max = -reach.Tilt, reach.Tilt
	return NewHead(s, &angleServos{head: head, settings: s}), nil
}

// angleServos turns the pulses in which a Head keeps its limits back into angles.
type angleServos struct {
	head     PanTilt
	settings Settings
	pose     scene.Pose
}

func (a *angleServos) Pulse(channel int, length Microseconds) error {
	angleFrom := func(servo Servo) scene.Degrees {
		angle := scene.Degrees((length - servo.Home) / a.settings.PerDegree)
		return min(max(angle, servo.Min), servo.Max) // A pulse is rounded, which could put it a hair past the limit.
	}
	if channel == a.settings.Pan.Channel {
		a.pose.Pan = angleFrom(a.settings.Pan)
	} else {
		a.pose.Tilt = angleFrom(a.settings.Tilt)
	}
	return a.head.Point(a.pose)
}

func (a *angleServos) Release(...int) error { return nil }
