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
	powered uint8     // the config register
	told    time.Time // when that was last written
	words   [2]uint16
}

func (p *pimoroni) Pulse(channel int, length Microseconds) error {
	p.words[channel] = uint16(math.Round(float64(min(max(length, hatShortest), hatLongest))))
	if p.powered>>channel&1 != 0 && time.Since(p.told) < refreshEvery/2 {
		return p.send(channel)
	}
	// A reset would go unnoticed, so now and then it is told everything: the pulses first, so that it powers no servo without one.
	servos := p.powered | 1<<channel
	for channel := range p.words {
		if servos>>channel&1 != 0 {
			if err := p.send(channel); err != nil {
				return err
			}
		}
	}
	return p.power(servos)
}

func (p *pimoroni) send(channel int) error {
	err := p.retry(func() error { return p.chip.WriteWordData(uint8(hatServo0+2*channel), p.words[channel]) })
	if err != nil {
		p.powered = 0 // so that the servos wake one at a time again
	}
	return err
}

func (p *pimoroni) Release(channels ...int) error {
	for _, channel := range channels {
		p.powered &^= 1 << channel
	}
	return p.power(p.powered)
}

func (p *pimoroni) power(servos uint8) error {
	p.powered, p.told = servos, time.Now()
	return p.retry(func() error { return p.chip.WriteByteData(hatConfig, servos) })
}
