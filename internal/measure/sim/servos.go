package sim

import (
	"math"
	"time"

	"wwn/effectors"
	"wwn/scene"
)

// These constants describe a hobby servo on a PCA9685.
const (
	servoSpeed    scene.Degrees = 400  // The motor turns at most this far in a second.
	servoStep     scene.Degrees = 0.44 // The board can ask only for multiples of this angle.
	servoDeadBand scene.Degrees = 0.5  // The motor ignores errors within a band of this width.
	servoBacklash scene.Degrees = 0.5  // The play between the motor and the head has this width.

	servoLag         = 40 * time.Millisecond // The motor closes on its target with this time constant.
	servoPulsePeriod = 20 * time.Millisecond // A command takes effect only with the next pulse.

	servoMiddle    effectors.Microseconds = 1500
	servoPerDegree effectors.Microseconds = 2000.0 / 180
)

// servoTick is the time step of the simulation. A shorter one is more exact and takes more work.
const servoTick = time.Millisecond

// An unpowered tilt servo sinks under the camera's weight.
const (
	tiltSagSpeed scene.Degrees = 30  // The tilt sinks this far in a second.
	sagLimit     scene.Degrees = -25 // The tilt stops sinking at this angle.
)

// These constants index a mount's servos.
const (
	panServo  = 0
	tiltServo = 1
)

// servo turns towards the target of its latest command.
type servo struct {
	pending     []servoCommand // The pending commands are waiting for a pulse, oldest first.
	current     servoCommand
	motor, head scene.Degrees // The head's angle trails the motor's by the backlash.
	sagSpeed    scene.Degrees // The servo sinks this far in a second while it is unpowered.
}

// servoCommand tells a servo to turn to an angle, or to go limp.
type servoCommand struct {
	at      time.Duration
	target  scene.Degrees
	powered bool
}

// angleOf returns the angle that a pulse asks for, to the nearest step.
func angleOf(pulse effectors.Microseconds) scene.Degrees {
	degrees := float64((pulse - servoMiddle) / servoPerDegree)
	steps := math.Round(degrees / float64(servoStep))
	return servoStep * scene.Degrees(steps)
}

// clampAngle keeps an angle between -limit and limit.
func clampAngle(angle, limit scene.Degrees) scene.Degrees { return min(max(angle, -limit), limit) }

// tick moves the servo on by one servoTick from the given time.
func (s *servo) tick(at time.Duration) {
	isPulse := at%servoPulsePeriod == 0
	for isPulse && len(s.pending) > 0 && s.pending[0].at <= at {
		s.current = s.pending[0]
		s.pending = s.pending[1:]
	}
	seconds := scene.Degrees(servoTick.Seconds())
	if s.current.powered {
		gap := s.current.target - s.motor
		beyondDeadBand := gap - clampAngle(gap, servoDeadBand/2)
		speed := clampAngle(beyondDeadBand/scene.Degrees(servoLag.Seconds()), servoSpeed)
		s.motor += seconds * speed
	} else if s.motor > sagLimit {
		s.motor -= seconds * s.sagSpeed
	}
	s.head = s.motor + clampAngle(s.head-s.motor, servoBacklash/2)
}

// mount is the pan and tilt servos.
type mount struct {
	servos [2]servo
	at     time.Duration // The servos have been run up to this time.
}

// advance runs the servos up to a time, which is no earlier than the last asked for, and returns the pose then.
func (m *mount) advance(to time.Duration) scene.Pose {
	for ; m.at < to; m.at += servoTick {
		m.servos[panServo].tick(m.at)
		m.servos[tiltServo].tick(m.at)
	}
	return scene.Pose{Pan: m.servos[panServo].head, Tilt: m.servos[tiltServo].head}
}
