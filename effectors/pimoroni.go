package effectors

import (
	"math"
	"time"
)

// Registers of the Pimoroni Pan-Tilt HAT, as its maker's library uses them.
const (
	hatConfig = 0x00 // bits 0 and 1 power the servos; the others are for its lights
	hatServo0 = 0x01 // a word of microseconds for each

	hatShortest, hatLongest Microseconds = 575, 2325
)

// pimoroni is that HAT, which has a controller of its own.
type pimoroni struct {
	i2cBoard
	powered uint8 // the config register
	words   [2]uint16
	checked time.Time // when it was last seen to hold them
}

func (p *pimoroni) Pulse(channel int, length Microseconds) error {
	register, word := uint8(hatServo0+2*channel), uint16(math.Round(float64(min(max(length, hatShortest), hatLongest))))
	err := p.retry(func() error {
		if err := p.check(); err != nil {
			return err
		}
		if err := p.chip.WriteWordData(register, word); err != nil {
			return err
		}
		p.words[channel] = word
		if !p.checked.IsZero() && p.powered>>channel&1 != 0 {
			return nil
		}
		return p.power(p.powered | 1<<channel)
	})
	if err != nil {
		p.powered = 0
	}
	return err
}

// check reads the pulses back now and then, since a dip in its supply resets the HAT without a word.
func (p *pimoroni) check() error {
	if time.Since(p.checked) < refreshEvery/2 {
		return nil
	}
	for channel, sent := range p.words {
		if p.powered>>channel&1 != 0 {
			if held, err := p.chip.ReadWordData(uint8(hatServo0 + 2*channel)); err != nil {
				return err
			} else if held != sent {
				return errReset
			}
		}
	}
	p.checked = time.Time{} // so that it is told again which servos to power
	return nil
}

func (p *pimoroni) power(servos uint8) error {
	err := p.chip.WriteByteData(hatConfig, servos)
	if err == nil {
		p.powered, p.checked = servos, time.Now()
	}
	return err
}

func (p *pimoroni) Release(channels ...int) error {
	left := p.powered
	for _, channel := range channels {
		left &^= 1 << channel
	}
	return p.retry(func() error { return p.power(left) })
}
