package effectors

import "wwn/scene"

// Wiring says how the servos move the picture. With the zero Wiring, longer
// pulses on the pan channel turn right, and on the tilt channel up.
type Wiring struct {
	// Swapped is set if the servo on the tilt channel is the one that pans.
	Swapped bool `json:"swapped"`
	// Reversed is set for each axis, pan then tilt, that longer pulses turn left or down.
	Reversed [2]bool `json:"reversed"`
}

// Then returns the wiring that puts right what is still wrong under w.
func (w Wiring) Then(wrong Wiring) Wiring {
	right := Wiring{Swapped: w.Swapped != wrong.Swapped}
	for axis := range 2 {
		right.Reversed[axis] = wrong.Reversed[axis] != w.Reversed[wrong.servo(axis)]
	}
	return right
}

// servo returns which servo turns an axis.
func (w Wiring) servo(axis int) int {
	if w.Swapped {
		return 1 - axis
	}
	return axis
}

// span is the pulses that one servo may be given.
type span struct{ least, home, most Microseconds }

func (s span) clamp(pulse Microseconds) Microseconds { return min(max(pulse, s.least), s.most) }

// linkage turns poses into the pulses of the pan and tilt channels, and back.
type linkage struct {
	Wiring
	spans     [2]span
	perDegree Microseconds
}

func newLinkage(s Settings, w Wiring) linkage {
	l := linkage{Wiring: w, perDegree: s.PerDegree}
	for i, servo := range [...]Servo{s.Pan, s.Tilt} {
		at := func(d scene.Degrees) Microseconds {
			return span{least: shortestPulse, most: longestPulse}.clamp((servo.Home + Microseconds(d)*s.PerDegree).rounded())
		}
		l.spans[i] = span{at(servo.Min), at(0), at(servo.Max)}
	}
	// Swapped plugs look just like a camera on its side, so it is not known which
	// servo has which limits. Both keep to the pulses that both allow.
	if both := l.shared(); w.Swapped {
		for i, own := range l.spans {
			if l.spans[i] = both; both.least >= both.most { // there are none
				l.spans[i] = span{own.home, own.home, own.home}
			}
		}
	}
	return l
}

func (l linkage) shared() span {
	least, most := max(l.spans[0].least, l.spans[1].least), min(l.spans[0].most, l.spans[1].most)
	return span{least, ((least + most) / 2).rounded(), most}
}

// MaySwap reports whether the servos have any travel in common, which is all that they get when swapped.
func (s Settings) MaySwap() bool {
	both := newLinkage(s, Wiring{}).shared()
	return both.least < both.most
}

func (l linkage) gain(axis int) Microseconds {
	if l.Reversed[axis] {
		return -l.perDegree
	}
	return l.perDegree
}

// pulses returns those that come nearest to a pose within the limits.
func (l linkage) pulses(p scene.Pose) (pulses [2]Microseconds) {
	for axis, angle := range p.Axes() {
		s := l.spans[l.servo(axis)]
		pulses[l.servo(axis)] = s.clamp((s.home + Microseconds(angle)*l.gain(axis)).rounded())
	}
	return pulses
}

func (l linkage) pose(pulses [2]Microseconds) scene.Pose {
	return scene.PoseBy(func(axis int) scene.Degrees {
		return scene.Degrees((pulses[l.servo(axis)] - l.spans[l.servo(axis)].home) / l.gain(axis))
	})
}
