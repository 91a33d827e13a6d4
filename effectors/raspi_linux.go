package effectors

import (
	"gobot.io/x/gobot/v2"
	"gobot.io/x/gobot/v2/platforms/raspi"
	"gobot.io/x/gobot/v2/system"
)

// Open returns the servos of a kit on this Raspberry Pi.
func Open(s Settings) (Hardware, error) {
	return Platform{
		I2C: func(bus, address int) (Chip, error) {
			pi := raspi.NewAdaptor()
			if err := pi.Connect(); err != nil {
				return nil, err
			}
			return pi.GetI2cConnection(address, bus)
		},
		PWMClass: "/sys/class/pwm",
		// The adaptor's own pins are always on pwmchip0, which is not the header's on every kernel.
		PWMPin: func(chip string, channel int) gobot.PWMPinner {
			files := system.NewAccesser()
			files.AddPWMSupport()
			return files.NewPWMPin(chip, channel, "normal", "inversed")
		},
	}.Open(s), nil
}
