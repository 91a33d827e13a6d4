package effectors

import (
	"errors"
	"fmt"
	"io/fs"
	"time"
)

// Chip is one address on an I2C bus: the part of gobot's connection that the boards need.
type Chip interface {
	Write(data []byte) (int, error)
	ReadByteData(register uint8) (uint8, error)
	ReadWordData(register uint8) (uint16, error)
	WriteByteData(register, value uint8) error
	WriteWordData(register uint8, value uint16) error
	Close() error
}

// Servo noise on the supply spoils a transfer now and then, so each is tried a few times.
// More tries or longer pauses ride out more noise, and hold up a frame for longer when the board has gone.
const (
	i2cTries = 4
	i2cPause = 5 * time.Millisecond
)

// resetCheckInterval is how often a board is checked for a reset. It is short enough that every refresh includes a check.
const resetCheckInterval = refreshInterval / 2

// ErrNoI2C is the cause of a failure on a machine whose I2C bus is switched off.
var ErrNoI2C = errors.New("I2C is switched off: run  sudo raspi-config nonint do_i2c 0")

// errReset makes the head wake its servos one at a time again, since both at once is what dips a supply.
var errReset = errors.New("the servo board has been reset: check the servos' power")

// i2cBoard is what the boards on I2C share.
type i2cBoard struct {
	dial     func(bus, address int) (Chip, error)
	settings Settings
	chip     Chip // chip is nil until it is needed, and again after a failure.
}

// try does one transfer. After a failure it closes the connection,
// since gobot never opens a bus again that once failed to open.
func (b *i2cBoard) try(transfer func() error) error {
	if b.chip == nil {
		chip, err := b.dial(b.settings.Bus, b.settings.Address)
		if err != nil {
			return err
		}
		b.chip = chip
	}
	err := transfer()
	if err != nil {
		_ = b.chip.Close() // The transfer's error says more.
		b.chip = nil
	}
	return err
}

// Probe reads register 0, which both boards have.
func (b *i2cBoard) Probe() error {
	return b.retry(func() error {
		_, err := b.chip.ReadByteData(0)
		return err
	})
}

// retry does a transfer until it works, and otherwise says what to do about it.
func (b *i2cBoard) retry(transfer func() error) (err error) {
	for attempt := range i2cTries {
		if attempt > 0 {
			time.Sleep(i2cPause)
		}
		err = b.try(transfer)
		switch {
		case err == nil:
			return nil
		case errors.Is(err, errReset):
			return err
		case errors.Is(err, fs.ErrNotExist):
			return ErrNoI2C
		case errors.Is(err, fs.ErrPermission):
			return fmt.Errorf("this user may not use /dev/i2c-%d: add it to the i2c group", b.settings.Bus)
		}
	}
	return fmt.Errorf("the %s board does not answer at %#x on I2C bus %d: "+
		"check its seating, wires and power, and the kit's name (%w)",
		b.settings.Board, b.settings.Address, b.settings.Bus, err)
}
