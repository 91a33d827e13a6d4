package effectors

import "wwn/scene"

// linkage turns poses into the pulses of the pan and tilt channels, and back.
type linkage struct {
	Wiring
	spans     [2]span
	perDegree Microseconds
	// unsafeErr says why no pulse may be sent. It is nil if the spans are safe.
	unsafeErr error
}

func newLinkage(s Settings, w Wiring) linkage {
	l := linkage{Wiring: w, perDegree: s.PerDegree, spans: s.ownSpans()}
	// Swapped plugs look just like a camera on its side, so a calibration that
	// finds a swap has not shown which servo has which limits.
	arePlugsUnknown := s.Kind.IsReal() && !w.Measured && !s.PlugsChecked
	if w.Swapped || arePlugsUnknown {
		l.spans, l.unsafeErr = s.commonSpans()
	}
	return l
}

// gain returns the change of pulse that turns an axis one degree right or up.
func (l linkage) gain(axis int) Microseconds {
	if l.Reversed[axis] {
		return -l.perDegree
	}
	return l.perDegree
}

// pulses returns the pulses that come nearest to a pose within the limits.
func (l linkage) pulses(p scene.Pose) (pulses [2]Microseconds) {
	for axis, angle := range p.Axes() {
		servo := l.servo(axis)
		travel := l.spans[servo]
		wanted := travel.home + Microseconds(angle)*l.gain(axis)
		pulses[servo] = travel.clamp(wanted.rounded())
	}
	return pulses
}

// pose returns where the given pulses point the head.
func (l linkage) pose(pulses [2]Microseconds) scene.Pose {
	return scene.PoseBy(func(axis int) scene.Degrees {
		servo := l.servo(axis)
		fromHome := pulses[servo] - l.spans[servo].home
		return scene.Degrees(fromHome / l.gain(axis))
	})
}
