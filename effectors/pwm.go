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

// pwm is the Pi's own hardware PWM.
type pwm struct {
	class  string // the kernel's folder of PWM chips
	open   func(chip string, channel int) gobot.PWMPinner
	pins   [2]gobot.PWMPinner // those that are running
	denied bool               // so waiting is no use
}

// chip finds the block that reaches the header by its address, since its number
// depends on the kernel, and on a Pi 5 another block drives the fan.
func (p *pwm) chip() (string, error) {
	chips, _ := filepath.Glob(filepath.Join(p.class, "pwmchip*")) // fails only on a bad pattern
	for _, chip := range chips {
		if device, _ := os.Readlink(filepath.Join(chip, "device")); strings.HasSuffix(device, "20c000.pwm") || strings.HasSuffix(device, "1f00098000.pwm") {
			return chip, nil
		}
	}
	return "", ErrNoPWM
}

func (p *pwm) Pulse(channel int, length Microseconds) (err error) {
	pin, nanoseconds := p.pins[channel], uint32(length*1000)
	if pin != nil {
		err = pin.SetDutyCycle(nanoseconds)
	} else if pin, err = p.export(channel); err == nil {
		// The kernel wants a period before a duty cycle, and nothing may run before both are right.
		const period, tries = uint32(time.Second / pulseRate), 10
		err = pin.SetPeriod(period)
		for try := 1; try < tries && isDenied(err) && !p.denied; try++ { // udev hands a new channel to the gpio group a moment late
			time.Sleep(100 * time.Millisecond)
			err = pin.SetPeriod(period)
		}
		if p.denied = isDenied(err); err == nil {
			err = pin.SetDutyCycle(nanoseconds)
		}
		if err == nil {
			err = pin.SetEnabled(true)
		}
	}
	if p.pins[channel] = pin; err != nil {
		p.pins[channel] = nil
	}
	return explainPWM(err)
}

func (p *pwm) export(channel int) (gobot.PWMPinner, error) {
	chip, err := p.chip()
	if err != nil {
		return nil, err
	}
	pin := p.open(chip, channel)
	return pin, pin.Export()
}

func (p *pwm) Release(channels ...int) (first error) {
	for _, channel := range channels {
		pin, err := p.export(channel) // after a crash it is running, and not ours yet
		if p.pins[channel] = nil; err == nil {
			if on, unknown := pin.Enabled(); on || unknown != nil {
				err = pin.SetEnabled(false)
			}
		}
		first = cmp.Or(first, explainPWM(err))
	}
	return first
}

func (p *pwm) Probe() error {
	chip, err := p.chip()
	if err != nil {
		return err
	}
	export, err := os.OpenFile(filepath.Join(chip, "export"), os.O_WRONLY, 0)
	if err != nil {
		return explainPWM(err)
	}
	return export.Close()
}

// isDenied goes by the words, which are all that gobot passes on.
func isDenied(err error) bool {
	return err != nil && strings.Contains(err.Error(), fs.ErrPermission.Error())
}

func explainPWM(err error) error {
	if isDenied(err) {
		return fmt.Errorf("this user may not use the Pi's PWM: add it to the gpio group (%w)", err)
	}
	return err
}
