package sim

import (
	"math"
	"time"

	"wwn/effectors"
	"wwn/scene"
)

// A hobby servo on a PCA9685.
const (
	servoSpeed    scene.Degrees = 400 // a second
	servoStep     scene.Degrees = 0.44
	servoDeadBand scene.Degrees = 0.5 // width of the errors that the motor ignores
	servoBacklash scene.Degrees = 0.5 // width of the play between motor and head

	servoLag   = 40 * time.Millisecond
	servoPulse = 20 * time.Millisecond // it hears of an order only with the next
	servoTick  = time.Millisecond

	servoMiddle    effectors.Microseconds = 1500
	servoPerDegree effectors.Microseconds = 2000.0 / 180

	// An unpowered tilt sinks under the camera's weight.
	sagSpeed scene.Degrees = 30 // a second
	sagTo    scene.Degrees = -25
)

// servo chases its latest order.
type servo struct {
	orders            []order // yet to be heard, oldest first
	now               order
	motor, head, sags scene.Degrees // sags is how fast, while it is limp
}

type order struct {
	at      time.Duration
	to      scene.Degrees
	powered bool
}

func angleOf(pulse effectors.Microseconds) scene.Degrees {
	return servoStep * scene.Degrees(math.Round(float64((pulse-servoMiddle)/servoPerDegree)/float64(servoStep)))
}

func within(v, reach scene.Degrees) scene.Degrees { return min(max(v, -reach), reach) }

// tick moves the servo on from the given time.
func (s *servo) tick(at time.Duration) {
	for at%servoPulse == 0 && len(s.orders) > 0 && s.orders[0].at <= at {
		s.now, s.orders = s.orders[0], s.orders[1:]
	}
	seconds := scene.Degrees(servoTick.Seconds())
	if gap := s.now.to - s.motor; s.now.powered {
		s.motor += seconds * within((gap-within(gap, servoDeadBand/2))/scene.Degrees(servoLag.Seconds()), servoSpeed)
	} else if s.motor > sagTo {
		s.motor -= seconds * s.sags
	}
	s.head = s.motor + within(s.head-s.motor, servoBacklash/2)
}

// mount is the pan and tilt servos.
type mount struct {
	servos [2]servo
	at     time.Duration
}

// advance returns the pose at a time no earlier than the last asked for.
func (m *mount) advance(to time.Duration) scene.Pose {
	for ; m.at < to; m.at += servoTick {
		m.servos[0].tick(m.at)
		m.servos[1].tick(m.at)
	}
	return scene.Pose{Pan: m.servos[0].head, Tilt: m.servos[1].head}
}
