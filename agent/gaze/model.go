package gaze

import (
	"math"
	"time"

	"wwn/scene"
)

// Servo works out where one servo is from its orders, since hobby servos report nothing.
type Servo struct {
	// Lag is the seconds in which the servo covers two thirds of a small step.
	Lag float64
	// Slack is how far an order must turn back before the servo does.
	Slack scene.Degrees

	// orderedAt is the time of the last order.
	orderedAt time.Duration
	// from is where the servo was at that time, and to is where it will come to rest.
	from, to scene.Degrees
}

// Order tells the model of an order, which is no earlier than the last.
func (s *Servo) Order(at time.Duration, angle scene.Degrees) {
	s.from = s.At(at)
	s.orderedAt = at
	s.to = min(max(s.to, angle-s.Slack/2), angle+s.Slack/2)
}

// At returns the angle at a time. Before the last order it is the angle then.
func (s *Servo) At(t time.Duration) scene.Degrees {
	elapsed := max(t-s.orderedAt, 0).Seconds()
	shareLeft := scene.Degrees(math.Exp(-elapsed / s.Lag))
	return s.to + (s.from-s.to)*shareLeft
}

// model is both servos, as they were after each of the last orders.
type model struct {
	// states is a ring, which holds two seconds of orders at 60 frames a second.
	states [128][2]Servo
	// count is the number of orders so far.
	count int
}

// newModel returns the model of a head that is at rest in a pose.
func newModel(c Calibration, at scene.Pose) (m model) {
	for axis, angle := range at.Axes() {
		m.states[0][axis] = Servo{Lag: c.Lag, Slack: c.Slack[axis], from: angle, to: angle}
	}
	return m
}

// after returns the servos as they were after the given number of orders.
func (m *model) after(orders int) *[2]Servo { return &m.states[orders%len(m.states)] }

// order tells both servos of an order.
func (m *model) order(at time.Duration, to scene.Pose) {
	next := *m.after(m.count)
	for axis, angle := range to.Axes() {
		next[axis].Order(at, angle)
	}
	m.count++
	*m.after(m.count) = next
}

// poseAt returns where the head pointed at a time, or at the oldest time that the ring still holds.
func (m *model) poseAt(t time.Duration) scene.Pose {
	oldest := max(m.count-len(m.states)+1, 0)
	orders := m.count
	for orders > oldest && m.after(orders)[0].orderedAt > t {
		orders--
	}
	servos := m.after(orders)
	return scene.PoseBy(func(axis int) scene.Degrees { return servos[axis].At(t) })
}
