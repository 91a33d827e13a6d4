package sim

import (
	"time"

	"wwn/scene"
)

const (
	servoLag   = 40 * time.Millisecond
	servoSpeed = 400 // degrees a second
	servoTick  = time.Millisecond
)

// servos chase their latest order with a lag and a top speed.
type servos struct {
	orders     []order // yet to be heard, oldest first
	goal, pose scene.Pose
	at         time.Duration
}

type order struct {
	at time.Duration
	to scene.Pose
}

// advance returns the pose at a time no earlier than the last asked for.
func (s *servos) advance(to time.Duration) scene.Pose {
	step := func(gap scene.Degrees) scene.Degrees {
		most := scene.Degrees(servoSpeed * servoTick.Seconds())
		return min(max(gap*scene.Degrees(servoTick)/scene.Degrees(servoLag), -most), most)
	}
	for ; s.at < to; s.at += servoTick {
		for len(s.orders) > 0 && s.orders[0].at <= s.at {
			s.goal, s.orders = s.orders[0].to, s.orders[1:]
		}
		s.pose.Pan += step(s.goal.Pan - s.pose.Pan)
		s.pose.Tilt += step(s.goal.Tilt - s.pose.Tilt)
	}
	return s.pose
}
