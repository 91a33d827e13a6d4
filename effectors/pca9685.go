package effectors

import (
	"cmp"
	"math"
	"time"
)

// These are the registers of the PCA9685 (data sheet, section 7.3).
const (
	pcaMode1 = 0x00
	pcaMode2 = 0x01
	// pcaChannel0 is the first channel's first register.
	// Each channel has four: two for the count at which its pulse begins, and two for the count at which it ends.
	pcaChannel0 = 0x06
	// pcaPrescale divides the oscillator. It takes a value only while the chip sleeps.
	pcaPrescale = 0xFE
)

// These are bits in the registers of the PCA9685.
const (
	pcaSleep     = 0x10 // pcaSleep, in mode 1, stops the oscillator.
	pcaIncrement = 0x20 // pcaIncrement, in mode 1, lets one transfer fill several registers.
	pcaTotemPole = 0x04 // pcaTotemPole, alone in mode 2, gives driven outputs that change at the transfer's end.
	pcaFullOff   = 0x10 // pcaFullOff, in a channel's last register, stops its pulses.
)

const (
	// pcaCounts is how many counts make one period of the pulses.
	pcaCounts = 4096
	// pcaWakeTime is how long the oscillator is given to start after sleep.
	pcaWakeTime = time.Millisecond
)

// pulseRate is the pulses a second that hobby servos expect.
const pulseRate = 50

// pca9685 is the 16-channel board of the Waveshare and Arducam kits. gobot's own
// driver leaves it at 200 Hz, and sends a pulse in four transfers, between which the servo sees nonsense.
type pca9685 struct {
	i2cBoard
	prescale  uint8
	lastCheck time.Time // lastCheck is when the chip was last seen to be set up.
	isSetUp   bool      // isSetUp is set if the chip has been set up, and has not been found reset since.
}

func newPCA9685(board i2cBoard) *pca9685 {
	hertz := board.settings.Oscillator * 1e6
	cyclesPerCount := math.Round(hertz / (pcaCounts * pulseRate))
	return &pca9685{i2cBoard: board, prescale: uint8(cyclesPerCount - 1)}
}

func (p *pca9685) Pulse(channel int, length Microseconds) error {
	cycles := float64(length) * p.settings.Oscillator
	cyclesPerCount := float64(p.prescale) + 1
	counts := int(math.Round(cycles / cyclesPerCount))
	return p.retry(func() error {
		err := p.writePulse(channel, counts)
		if err != nil {
			p.lastCheck = time.Time{} // The next try checks the chip's mode again.
		}
		return err
	})
}

// writePulse makes a channel's pulse run from count 0 to the given count, in one transfer.
func (p *pca9685) writePulse(channel, counts int) error {
	if err := p.ensureSetUp(); err != nil {
		return err
	}
	_, err := p.chip.Write([]byte{firstRegister(channel), 0, 0, byte(counts), byte(counts >> 8)})
	return err
}

// ensureSetUp makes sure of the chip's mode now and then, since a dip in its supply resets it silently.
func (p *pca9685) ensureSetUp() error {
	if time.Since(p.lastCheck) < resetCheckInterval {
		return nil
	}
	mode, modeErr := p.chip.ReadByteData(pcaMode1)
	prescale, prescaleErr := p.chip.ReadByteData(pcaPrescale)
	if err := cmp.Or(modeErr, prescaleErr); err != nil {
		return err
	}
	hasOurMode := mode&(pcaSleep|pcaIncrement) == pcaIncrement
	if !hasOurMode || prescale != p.prescale {
		if p.isSetUp {
			p.isSetUp = false
			return errReset
		}
		if err := p.setUp(); err != nil {
			return err
		}
	}
	p.lastCheck = time.Now()
	p.isSetUp = true
	return nil
}

// setUp gives the chip its mode and its pulse rate.
func (p *pca9685) setUp() error {
	writes := [...]struct{ register, value uint8 }{
		// Our channels go off first: what another program left in them would mean other pulses at this rate.
		{offRegister(p.settings.Pan.Channel), pcaFullOff},
		{offRegister(p.settings.Tilt.Channel), pcaFullOff},
		{pcaMode1, pcaSleep | pcaIncrement},
		{pcaPrescale, p.prescale},
		{pcaMode2, pcaTotemPole},
		{pcaMode1, pcaIncrement},
	}
	for _, write := range writes {
		if err := p.chip.WriteByteData(write.register, write.value); err != nil {
			return err
		}
	}
	time.Sleep(pcaWakeTime)
	return nil
}

func firstRegister(channel int) uint8 { return uint8(pcaChannel0 + 4*channel) }

// offRegister returns the last of a channel's four registers, which holds pcaFullOff.
func offRegister(channel int) uint8 { return firstRegister(channel) + 3 }

func (p *pca9685) Release(channels ...int) (firstErr error) {
	for _, channel := range channels {
		err := p.retry(func() error { return p.chip.WriteByteData(offRegister(channel), pcaFullOff) })
		firstErr = cmp.Or(firstErr, err)
	}
	return firstErr
}
