package effectors

import (
	"fmt"

	"wwn/scene"
)

const (
	// CalibrationSwing is how far a calibration turns each servo to each side of home.
	// More measures better, and leaves less of a narrow lens's picture in view.
	CalibrationSwing scene.Degrees = 6
	// leastCommonTravel is the narrowest travel, from end to end, in which a calibration still works.
	leastCommonTravel scene.Degrees = 8
)

// span is the pulses that one servo may be given.
type span struct{ least, home, most Microseconds }

func (s span) clamp(pulse Microseconds) Microseconds { return min(max(pulse, s.least), s.most) }

// width returns the distance from end to end. It is negative for a span that holds no pulse.
func (s span) width() Microseconds { return s.most - s.least }

// within returns the part of s that lies inside other. Its home is the pulse
// nearest to the old home that has the given margin on each side, or else the middle.
func (s span) within(other span, margin Microseconds) span {
	part := span{least: max(s.least, other.least), most: min(s.most, other.most)}
	margin = min(margin, part.width()/2)
	inner := span{least: part.least + margin, most: part.most - margin}
	part.home = inner.clamp(s.home).rounded()
	return part
}

// microseconds returns the change of pulse that turns a servo by an angle.
func (s Settings) microseconds(angle scene.Degrees) Microseconds {
	return Microseconds(angle) * s.PerDegree
}

// spanOf returns a servo's travel as pulses, cut to those that hobby servos take.
func (s Settings) spanOf(servo Servo) span {
	hobby := span{least: shortestPulse, most: longestPulse}
	pulseAt := func(angle scene.Degrees) Microseconds {
		pulse := servo.Home + s.microseconds(angle)
		return hobby.clamp(pulse.rounded())
	}
	return span{least: pulseAt(servo.Min), home: pulseAt(0), most: pulseAt(servo.Max)}
}

// ownSpans returns the spans of the pan and tilt channels, for servos that are plugged in as the settings say.
func (s Settings) ownSpans() [2]span { return [2]span{s.spanOf(s.Pan), s.spanOf(s.Tilt)} }

// safeSpan returns the pulses that do a servo no harm. Those are its travel, or
// for a servo that is set to keep still, a calibration's swing about its home.
func (s Settings) safeSpan(servo Servo) span {
	if servo.Min == servo.Max {
		servo.Min, servo.Max = -CalibrationSwing, CalibrationSwing
	}
	return s.spanOf(servo)
}

// commonSpans returns spans for the pan and tilt channels that are safe whichever servo is on which.
// It fails if they leave too little travel to calibrate in.
func (s Settings) commonSpans() ([2]span, error) {
	own := s.ownSpans()
	var common [2]span
	for i, other := range [...]Servo{s.Tilt, s.Pan} {
		safe := s.safeSpan(other)
		common[i] = own[i].within(safe, s.microseconds(CalibrationSwing))
		needed := min(s.microseconds(leastCommonTravel), own[i].width(), safe.width())
		if common[i].width() < needed {
			return own, fmt.Errorf("pan and tilt have too little travel in common to be safe if their plugs are swapped, "+
				"so neither is powered: make sure that pan is on channel %d and tilt on %d, "+
				"set head.plugs_checked = true, and calibrate", s.Pan.Channel, s.Tilt.Channel)
		}
	}
	return common, nil
}

// MaySwap reports whether the head is of use with its plugs swapped,
// when the servos get only the travel that they have in common.
func (s Settings) MaySwap() bool {
	common, err := s.commonSpans()
	return err == nil && common[0].width() > 0 && common[1].width() > 0
}
