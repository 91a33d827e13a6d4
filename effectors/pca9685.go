package effectors

import (
	"cmp"
	"math"
	"time"
)

// Registers and bits of the PCA9685 (data sheet, section 7.3).
const (
	pcaMode1     = 0x00
	pcaMode2     = 0x01
	pcaChannel0  = 0x06 // four bytes each: the count at which the pulse begins, and at which it ends
	pcaPrescale  = 0xFE // takes a value only during sleep
	pcaSleep     = 0x10 // of mode 1
	pcaIncrement = 0x20 // of mode 1: one transfer may fill several registers
	pcaTotemPole = 0x04 // of mode 2, with outputs that change at the transfer's end
	pcaFullOff   = 0x10 // of a channel's last byte

	pcaCounts = 4096 // in a period
	pcaWaking = time.Millisecond
)

// pulseRate is the pulses a second that hobby servos expect.
const pulseRate = 50

// pca9685 is the 16-channel board of the Waveshare and Arducam kits. gobot's own
// driver leaves it at 200 Hz, and sends a pulse in four transfers, between which the servo sees nonsense.
type pca9685 struct {
	i2cBoard
	prescale uint8
	checked  time.Time // when it was last seen to be set up
	running  bool      // it has been set up, and not been reset since
}

func newPCA9685(b i2cBoard) *pca9685 {
	return &pca9685{i2cBoard: b, prescale: uint8(math.Round(b.settings.Oscillator*1e6/(pcaCounts*pulseRate)) - 1)}
}

func (p *pca9685) Pulse(channel int, length Microseconds) error {
	counts := int(math.Round(float64(length) * p.settings.Oscillator / (float64(p.prescale) + 1)))
	return p.retry(func() error {
		err := p.setUp()
		if err == nil {
			_, err = p.chip.Write([]byte{byte(pcaChannel0 + 4*channel), 0, 0, byte(counts), byte(counts >> 8)})
		}
		if err != nil {
			p.checked = time.Time{}
		}
		return err
	})
}

// setUp makes sure of the chip's mode now and then, since a dip in its supply resets it without a word.
func (p *pca9685) setUp() error {
	if time.Since(p.checked) < refreshEvery/2 {
		return nil
	}
	mode, err1 := p.chip.ReadByteData(pcaMode1)
	prescale, err2 := p.chip.ReadByteData(pcaPrescale)
	if err := cmp.Or(err1, err2); err != nil {
		return err
	}
	if mode&(pcaSleep|pcaIncrement) != pcaIncrement || prescale != p.prescale {
		if p.running {
			p.running = false
			return errReset
		}
		// Our channels go off first: what another program left in them would mean other pulses at this rate.
		for _, w := range [...][2]uint8{
			{offRegister(p.settings.Pan.Channel), pcaFullOff}, {offRegister(p.settings.Tilt.Channel), pcaFullOff},
			{pcaMode1, pcaSleep | pcaIncrement}, {pcaPrescale, p.prescale}, {pcaMode2, pcaTotemPole}, {pcaMode1, pcaIncrement},
		} {
			if err := p.chip.WriteByteData(w[0], w[1]); err != nil {
				return err
			}
		}
		time.Sleep(pcaWaking)
	}
	p.checked, p.running = time.Now(), true
	return nil
}

func offRegister(channel int) uint8 { return uint8(pcaChannel0 + 4*channel + 3) }

func (p *pca9685) Release(channels ...int) (err error) {
	for _, channel := range channels {
		err = cmp.Or(err, p.retry(func() error { return p.chip.WriteByteData(offRegister(channel), pcaFullOff) }))
	}
	return err
}
