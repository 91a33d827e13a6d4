package effectors

// Wiring says how the servos move the picture. With the zero Wiring, longer
// pulses on the pan channel are taken to turn right, and on the tilt channel up.
type Wiring struct {
	// Swapped is set if the servo on the tilt channel is the one that pans.
	Swapped bool `json:"swapped"`
	// Reversed is set for each axis, pan then tilt, that longer pulses turn left or down.
	Reversed [2]bool `json:"reversed"`
	// Measured is set if a calibration has shown this wiring, and clear if it is a guess.
	// It is not saved, because a guess never is.
	Measured bool `json:"-"`
}

// Then returns the wiring that puts right what is still wrong under w.
func (w Wiring) Then(wrong Wiring) Wiring {
	corrected := Wiring{Swapped: w.Swapped != wrong.Swapped}
	for axis := range 2 {
		corrected.Reversed[axis] = wrong.Reversed[axis] != w.Reversed[wrong.servo(axis)]
	}
	return corrected
}

// servo returns which servo turns an axis: 0 for the one on the pan channel, and 1 for the one on the tilt channel.
func (w Wiring) servo(axis int) int {
	if w.Swapped {
		return 1 - axis
	}
	return axis
}
