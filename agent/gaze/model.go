package gaze

import (
	"math"
	"time"

	"wwn/scene"
)

// model works out the head's pose from its orders, since hobby servos report none.
type model struct {
	lag    float64    // seconds
	orders [128]order // a ring: two seconds at 60 frames a second
	count  int
}

type order struct {
	at       time.Duration
	from, to scene.Pose
}

func (m *model) order(at time.Duration, to scene.Pose) {
	m.orders[m.count%len(m.orders)] = order{at, m.poseAt(at), to}
	m.count++
}

// ordered returns the pose last ordered.
func (m *model) ordered() scene.Pose {
	return m.orders[(m.count+len(m.orders)-1)%len(m.orders)].to
}

func (m *model) poseAt(t time.Duration) (pose scene.Pose) {
	for i := m.count - 1; i >= max(m.count-len(m.orders), 0); i-- {
		o := m.orders[i%len(m.orders)]
		if pose = o.from; o.at <= t {
			return o.to.Plus(math.Exp(-(t-o.at).Seconds()/m.lag), o.from.Minus(o.to))
		}
	}
	return pose
}
