package gaze

import (
	"math"
	"time"

	"wwn/scene"
)

// Servo works out where one servo is from its orders, since hobby servos report nothing.
type Servo struct {
	Lag   float64 // seconds
	Slack scene.Degrees

	since    time.Duration // of the last order
	from, to scene.Degrees // where it was then, and where it will come to rest
}

// Order tells the model of an order, which is no earlier than the last.
func (s *Servo) Order(at time.Duration, angle scene.Degrees) {
	s.since, s.from = at, s.At(at)
	s.to = min(max(s.to, angle-s.Slack/2), angle+s.Slack/2)
}

// At returns the angle at a time. Before the last order it is the angle then.
func (s *Servo) At(t time.Duration) scene.Degrees {
	return s.to + (s.from-s.to)*scene.Degrees(math.Exp(-max(t-s.since, 0).Seconds()/s.Lag))
}

// model is both servos, as they were after each of the last orders.
type model struct {
	states [128][2]Servo // a ring: two seconds at 60 frames a second
	count  int
}

func newModel(c Calibration, at scene.Pose) (m model) {
	for axis, angle := range at.Axes() {
		m.states[0][axis] = Servo{Lag: c.Lag, Slack: c.Slack[axis], from: angle, to: angle}
	}
	return m
}

func (m *model) latest() *[2]Servo { return &m.states[m.count%len(m.states)] }

func (m *model) order(at time.Duration, to scene.Pose) {
	next := *m.latest()
	for axis, angle := range to.Axes() {
		next[axis].Order(at, angle)
	}
	m.count++
	*m.latest() = next
}

func (m *model) poseAt(t time.Duration) scene.Pose {
	i := m.count
	for i > max(m.count-len(m.states)+1, 0) && m.states[i%len(m.states)][0].since > t {
		i--
	}
	return scene.PoseBy(func(axis int) scene.Degrees { return m.states[i%len(m.states)][axis].At(t) })
}
