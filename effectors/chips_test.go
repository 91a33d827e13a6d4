package effectors

import (
	"errors"
	"syscall"
	"time"
)

// bus is an I2C bus with one chip on it.
type bus struct {
	address int
	chip    interface {
		write(data []byte)
		read(register uint8) uint8
	}
	spoil int    // so many transfers to come
	shut  error  // why it cannot be opened
	after func() // each transfer
}

type connection struct {
	*bus
	to   int
	shut error // as with gobot's, a failure to open is for good
}

func (b *bus) dial(_, address int) (Chip, error) { return &connection{b, address, b.shut}, nil }

func (c *connection) transfer(do func()) error {
	if c.shut != nil {
		return c.shut
	}
	if c.spoil--; c.spoil >= 0 || c.to != c.address {
		return syscall.EIO
	}
	if do(); c.after != nil {
		c.after()
	}
	return nil
}

func (c *connection) Close() error { return nil }
func (c *connection) Write(data []byte) (int, error) {
	return len(data), c.transfer(func() { c.chip.write(data) })
}

func (c *connection) WriteByteData(register, value uint8) error {
	return c.transfer(func() { c.chip.write([]byte{register, value}) })
}

func (c *connection) WriteWordData(register uint8, value uint16) error {
	return c.transfer(func() { c.chip.write([]byte{register, byte(value), byte(value >> 8)}) }) // SMBus sends the low byte first
}

func (c *connection) ReadByteData(register uint8) (value uint8, err error) {
	err = c.transfer(func() { value = c.chip.read(register) })
	return value, err
}

func (c *connection) ReadWordData(register uint8) (value uint16, err error) {
	err = c.transfer(func() { value = uint16(c.chip.read(register)) | uint16(c.chip.read(register+1))<<8 })
	return value, err
}

// fakePCA9685 behaves as sections 7.3.1 to 7.3.5 of the data sheet say. It shares no constant with the driver.
type fakePCA9685 struct {
	megahertz float64
	registers [256]uint8
	woke      time.Time
	early     bool // a channel was written before the oscillator had had its 500 microseconds
}

func (p *fakePCA9685) reset() {
	p.registers = [256]uint8{0x00: 0x11, 0x01: 0x04, 0xFE: 0x1E} // asleep, at 200 Hz
	for channel := range 16 {
		p.registers[9+4*channel] = 0x10 // fully off
	}
}

func (p *fakePCA9685) read(register uint8) uint8 { return p.registers[register] }

func (p *fakePCA9685) write(data []byte) {
	register := data[0]
	for _, value := range data[1:] {
		asleep := p.registers[0]&0x10 != 0
		if register == 0 && asleep && value&0x10 == 0 {
			p.woke = time.Now()
		}
		p.early = p.early || register >= 6 && register < 0x46 && !asleep && time.Since(p.woke) < 500*time.Microsecond
		if register != 0xFE || asleep {
			p.registers[register] = value
		}
		if p.registers[0]&0x20 != 0 {
			register++
		}
	}
}

// output returns a channel's pulse and period in microseconds; the pulse is 0 if it is off.
func (p *fakePCA9685) output(channel int) (pulse, period float64) {
	r, count := p.registers[6+4*channel:], (float64(p.registers[0xFE])+1)/p.megahertz
	switch on, off := int(r[0])|int(r[1]&15)<<8, int(r[2])|int(r[3]&15)<<8; {
	case p.registers[0]&0x10 != 0 || r[3]&0x10 != 0:
		return 0, 4096 * count
	case r[1]&0x10 != 0:
		return 4096 * count, 4096 * count
	default:
		return float64((off-on+4096)%4096) * count, 4096 * count
	}
}

// fakeHAT is Pimoroni's: a byte of flags, and a word for each servo.
type fakeHAT struct{ registers [8]uint8 }

func (h *fakeHAT) reset()                    { *h = fakeHAT{} }
func (h *fakeHAT) read(register uint8) uint8 { return h.registers[register] }
func (h *fakeHAT) write(data []byte)         { copy(h.registers[data[0]:], data[1:]) }
func (h *fakeHAT) output(channel int) (pulse, period float64) {
	if h.registers[0]>>channel&1 == 0 {
		return 0, 20000
	}
	return max(float64(h.registers[1+2*channel])+256*float64(h.registers[2+2*channel]), 1), 20000 // powered with no pulse is not off
}

// fakePin keeps the rules of the kernel's PWM interface.
type fakePin struct {
	exported, enabled bool
	period, duty      uint32
}

func (p *fakePin) apply(next fakePin) error {
	if !p.exported || next.period == 0 || next.duty > next.period {
		return syscall.EINVAL
	}
	*p = next
	return nil
}

func (p *fakePin) Export() error              { p.exported = true; return nil }
func (p *fakePin) Unexport() error            { return errors.ErrUnsupported }
func (p *fakePin) Enabled() (bool, error)     { return p.enabled, nil }
func (p *fakePin) Polarity() (bool, error)    { return true, nil }
func (p *fakePin) SetPolarity(bool) error     { return errors.ErrUnsupported }
func (p *fakePin) Period() (uint32, error)    { return p.period, nil }
func (p *fakePin) DutyCycle() (uint32, error) { return p.duty, nil }
func (p *fakePin) SetEnabled(on bool) error   { return p.apply(fakePin{true, on, p.period, p.duty}) }
func (p *fakePin) SetPeriod(v uint32) error   { return p.apply(fakePin{true, p.enabled, v, p.duty}) }
func (p *fakePin) SetDutyCycle(v uint32) error {
	return p.apply(fakePin{true, p.enabled, p.period, v})
}
