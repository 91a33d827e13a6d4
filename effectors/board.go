package effectors

import "gobot.io/x/gobot/v2"

// Hardware is the servos of a real kit.
type Hardware interface {
	Servos
	// Probe reports whether the board can be reached. It changes nothing, so it is safe beside a running robot.
	Probe() error
}

// Platform is the computer that a board is plugged into.
type Platform struct {
	// I2C connects to the chip at an address on a bus.
	I2C func(bus, address int) (Chip, error)
	// PWMClass is the kernel's folder of PWM chips.
	PWMClass string
	// PWMPin returns one channel of the PWM chip that has the given folder.
	PWMPin func(chip string, channel int) gobot.PWMPinner
}

// Open returns a kit's servos. It neither moves them nor needs them to be there yet.
func (p Platform) Open(s Settings) Hardware {
	board := i2cBoard{dial: p.I2C, settings: s}
	switch s.Board {
	case PWM:
		return &pwm{classFolder: p.PWMClass, newPin: p.PWMPin}
	case Pimoroni:
		return &pimoroni{i2cBoard: board}
	default:
		return newPCA9685(board)
	}
}
