package effectors

import (
	"gobot.io/x/gobot/v2"
	"gobot.io/x/gobot/v2/platforms/raspi"
	"gobot.io/x/gobot/v2/system"
)

// piChip closes its adaptor, since closing one of gobot's connections leaves the bus open.
type piChip struct {
	Chip
	pi *raspi.Adaptor
}

func (c piChip) Close() error { return c.pi.Finalize() }

// Open returns the servos of a kit on this Raspberry Pi.
func Open(s Settings) (Hardware, error) {
	pi := Platform{I2C: dialPiI2C, PWMClass: "/sys/class/pwm", PWMPin: newPiPWMPin}
	return pi.Open(s), nil
}

func dialPiI2C(bus, address int) (Chip, error) {
	pi := raspi.NewAdaptor()
	if err := pi.Connect(); err != nil {
		return nil, err
	}
	chip, err := pi.GetI2cConnection(address, bus)
	return piChip{chip, pi}, err
}

// newPiPWMPin does without gobot's adaptor, whose pins are always on pwmchip0, which is not the header's on every kernel.
func newPiPWMPin(chip string, channel int) gobot.PWMPinner {
	files := system.NewAccesser()
	files.AddPWMSupport()
	return files.NewPWMPin(chip, channel, "normal", "inversed")
}
