package effectors

import "wwn/scene"

// linkage turns poses into the pulses of the pan and tilt channels, and back.
type linkage struct {
	Wiring
	spans     [2]span
	perDegree Microseconds
	// unsafe says why no pulse may be sent. It is nil if the spans are safe.
	unsafe error
}

func newLinkage(s Settings, w Wiring) linkage {
	l := linkage{Wiring: w, perDegree: s.PerDegree, spans: s.ownSpans()}
	// Swapped plugs look just like a camera on its side, so a calibration that
	// finds a swap has not shown which servo has which limits.
	mayBeSwapped := w.Swapped || s.Kind.IsReal() && !w.Measured && !s.PlugsChecked
	if mayBeSwapped {
		l.spans, l.unsafe = s.commonSpans()
	}
	return l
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
