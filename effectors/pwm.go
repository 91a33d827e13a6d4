package effectors

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"gobot.io/x/gobot/v2"
)

// PWMOverlay is the line of /boot/firmware/config.txt that puts the Pi's PWM on GPIO 12 and 13.
const PWMOverlay = "dtoverlay=pwm-2chan,pin=12,func=4,pin2=13,func2=4"

// ErrNoPWM is the cause of a failure on a machine whose PWM is switched off.
var ErrNoPWM = errors.New("the Pi's PWM is switched off: add  " + PWMOverlay + "  to /boot/firmware/config.txt, and reboot")

// These are the ends of the device names of the PWM block that reaches the header.
const (
	headerPWMBeforePi5 = "20c000.pwm"
	headerPWMOnPi5     = "1f00098000.pwm"
)

// udev hands a new channel to the gpio group a moment late, so a first write that is denied is tried again.
// More tries or longer pauses suit a slower Pi, and delay the error for a user who is not in the group.
const (
	udevTries = 10
	udevPause = 100 * time.Millisecond
)

// pwm is the Pi's own hardware PWM.
type pwm struct {
	classFolder string // classFolder is the kernel's folder of PWM chips.
	newPin      func(chip string, channel int) gobot.PWMPinner
	running     [2]gobot.PWMPinner // running has the pin of each channel that is sending pulses, and nil for any other.
	wasDenied   bool               // wasDenied is set if the last wait for udev was in vain, so another is no use.
}

// findChip finds the block that reaches the header by its address, since its number
// depends on the kernel, and on a Pi 5 another block drives the fan.
func (p *pwm) findChip() (string, error) {
	chips, _ := filepath.Glob(filepath.Join(p.classFolder, "pwmchip*")) // Glob fails only on a bad pattern.
	for _, chip := range chips {
		device, _ := os.Readlink(filepath.Join(chip, "device"))
		if strings.HasSuffix(device, headerPWMBeforePi5) || strings.HasSuffix(device, headerPWMOnPi5) {
			return chip, nil
		}
	}
	return "", ErrNoPWM
}

func (p *pwm) Pulse(channel int, length Microseconds) (err error) {
	nanoseconds := uint32(length * 1000)
	if pin := p.running[channel]; pin != nil {
		err = pin.SetDutyCycle(nanoseconds)
	} else {
		p.running[channel], err = p.start(channel, nanoseconds)
	}
	if err != nil {
		p.running[channel] = nil
	}
	return explainPWM(err)
}

// start begins the pulses on a channel, and returns its pin.
// The kernel wants a period before a duty cycle, and nothing may run before both are right.
func (p *pwm) start(channel int, nanoseconds uint32) (gobot.PWMPinner, error) {
	pin, err := p.export(channel)
	if err != nil {
		return nil, err
	}
	if err := p.setPeriod(pin); err != nil {
		return nil, err
	}
	if err := pin.SetDutyCycle(nanoseconds); err != nil {
		return nil, err
	}
	return pin, pin.SetEnabled(true)
}

// setPeriod gives a newly exported pin the servos' period, waiting for udev if need be.
func (p *pwm) setPeriod(pin gobot.PWMPinner) error {
	const nanoseconds = uint32(time.Second / pulseRate)
	err := pin.SetPeriod(nanoseconds)
	for tries := 1; tries < udevTries && isDenied(err) && !p.wasDenied; tries++ {
		time.Sleep(udevPause)
		err = pin.SetPeriod(nanoseconds)
	}
	p.wasDenied = isDenied(err)
	return err
}

// export asks the kernel for a channel's files, and returns its pin.
func (p *pwm) export(channel int) (gobot.PWMPinner, error) {
	chip, err := p.findChip()
	if err != nil {
		return nil, err
	}
	pin := p.newPin(chip, channel)
	return pin, pin.Export()
}

func (p *pwm) Release(channels ...int) (firstErr error) {
	for _, channel := range channels {
		err := p.stop(channel)
		firstErr = cmp.Or(firstErr, explainPWM(err))
	}
	return firstErr
}

// stop ends the pulses on a channel. It exports the channel itself, since after a crash that is running and not ours yet.
func (p *pwm) stop(channel int) error {
	p.running[channel] = nil
	pin, err := p.export(channel)
	if err != nil {
		return err
	}
	isEnabled, err := pin.Enabled()
	if err == nil && !isEnabled {
		return nil
	}
	return pin.SetEnabled(false)
}

func (p *pwm) Probe() error {
	chip, err := p.findChip()
	if err != nil {
		return err
	}
	export, err := os.OpenFile(filepath.Join(chip, "export"), os.O_WRONLY, 0)
	if err != nil {
		return explainPWM(err)
	}
	return export.Close()
}

// isDenied reports whether an error is a lack of permission. It goes by the text, which is all that gobot passes on.
func isDenied(err error) bool {
	return err != nil && strings.Contains(err.Error(), fs.ErrPermission.Error())
}

// explainPWM adds the fix to an error that is a lack of permission.
func explainPWM(err error) error {
	if isDenied(err) {
		return fmt.Errorf("this user may not use the Pi's PWM: add it to the gpio group (%w)", err)
	}
	return err
}
