package effectors

import (
	"math"
	"time"
)

// These are the registers of the Pimoroni Pan-Tilt HAT, as its maker's library uses them.
const (
	hatConfig = 0x00 // hatConfig powers the servos with bits 0 and 1. Its other bits are for the lights.
	hatServo0 = 0x01 // hatServo0 is the first of two words, each of which holds a servo's pulse in microseconds.
)

// The HAT is given no pulse outside these limits, which its maker's library also keeps to.
const hatShortest, hatLongest Microseconds = 575, 2325

// pimoroni is the Pimoroni Pan-Tilt HAT, which has a controller of its own.
type pimoroni struct {
	i2cBoard
	powered uint8     // powered is the config register, with a bit for each servo that has power.
	pulses  [2]uint16 // pulses are the microseconds last sent to each channel.
	// lastCheck is when the HAT was last seen to hold the pulses. It is zero while the config register is due to be written.
	lastCheck time.Time
}

func hatServoRegister(channel int) uint8 { return uint8(hatServo0 + 2*channel) }

func (p *pimoroni) isPowered(channel int) bool { return p.powered&(1<<channel) != 0 }

func (p *pimoroni) Pulse(channel int, length Microseconds) error {
	length = min(max(length, hatShortest), hatLongest)
	pulse := uint16(math.Round(float64(length)))
	err := p.retry(func() error { return p.writePulse(channel, pulse) })
	if err != nil {
		p.powered = 0
	}
	return err
}

// writePulse sets a channel's pulse, and then powers its servo if need be.
func (p *pimoroni) writePulse(channel int, pulse uint16) error {
	if err := p.checkForReset(); err != nil {
		return err
	}
	if err := p.chip.WriteWordData(hatServoRegister(channel), pulse); err != nil {
		return err
	}
	p.pulses[channel] = pulse
	if p.isPowered(channel) && !p.lastCheck.IsZero() {
		return nil
	}
	return p.setPowered(p.powered | 1<<channel)
}

// checkForReset reads the pulses back now and then, since a dip in its supply resets the HAT silently.
func (p *pimoroni) checkForReset() error {
	if time.Since(p.lastCheck) < resetCheckInterval {
		return nil
	}
	for channel, sent := range p.pulses {
		if !p.isPowered(channel) {
			continue
		}
		held, err := p.chip.ReadWordData(hatServoRegister(channel))
		if err != nil {
			return err
		}
		if held != sent {
			return errReset
		}
	}
	p.lastCheck = time.Time{} // This makes writePulse tell the HAT again which servos to power.
	return nil
}

// setPowered powers the servos whose bits are set, and no others.
func (p *pimoroni) setPowered(servos uint8) error {
	if err := p.chip.WriteByteData(hatConfig, servos); err != nil {
		return err
	}
	p.powered = servos
	p.lastCheck = time.Now()
	return nil
}

func (p *pimoroni) Release(channels ...int) error {
	remaining := p.powered
	for _, channel := range channels {
		remaining &^= 1 << channel
	}
	return p.retry(func() error { return p.setPowered(remaining) })
}
