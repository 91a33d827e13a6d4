package effectors

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
	"gobot.io/x/gobot/v2"

	"wwn/scene"
)

type fakeBoard interface {
	reset()
	write([]byte)
	read(uint8) uint8
	output(channel int) (pulse, period float64)
}

// onI2C runs a test for each board. After every transfer, each servo must have no pulse, or one within its limits at 50 Hz.
func onI2C(t *testing.T, test func(*testing.T, Settings, *bus, fakeBoard)) {
	for name, board := range map[string]fakeBoard{"pca9685": &fakePCA9685{megahertz: 25}, "fast pca9685": &fakePCA9685{megahertz: 27}, "pimoroni": &fakeHAT{}} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s := Defaults()
				pca, isPCA := board.(*fakePCA9685)
				if s.Board, s.Address = Pimoroni, 0x15; isPCA {
					s.Board, s.Address, s.Oscillator, s.Pan.Channel = PCA9685, 0x40, pca.megahertz, 15
				}
				board.reset()
				test(t, s, &bus{address: s.Address, chip: board, after: func() {
					for _, servo := range []Servo{s.Pan, s.Tilt} {
						if pulse, period := board.output(servo.Channel); pulse != 0 {
							require.InDelta(t, 1500, pulse, float64(servo.Max)*float64(s.PerDegree)+3)
							require.InDelta(t, 20000, period, 100)
						}
					}
				}}, board)
				require.False(t, isPCA && pca.early)
			})
		})
	}
}

// live is turn on a clock that passes.
func live(h *Head, to scene.Pose, lasting time.Duration) (err error) {
	for range lasting / frame {
		time.Sleep(frame)
		err = turn(h, to, frame)
	}
	return err
}

func requirePulses(t *testing.T, board fakeBoard, s Settings, pan, tilt float64) {
	t.Helper()
	gotPan, _ := board.output(s.Pan.Channel)
	gotTilt, _ := board.output(s.Tilt.Channel)
	require.InDeltaSlice(t, []float64{pan, tilt}, []float64{gotPan, gotTilt}, 2.5) // half a count
}

func TestABoardSweepsItsWholeTravelAndLetsGo(t *testing.T) {
	onI2C(t, func(t *testing.T, s Settings, b *bus, board fakeBoard) {
		servos := Platform{I2C: b.dial}.Open(s)
		require.NoError(t, servos.Probe())
		requirePulses(t, board, s, 0, 0)
		head := NewHead(s, servos)
		require.NoError(t, live(head, scene.Pose{Pan: -200, Tilt: 200}, 2*time.Second))
		for pan := scene.Degrees(-70); pan <= 70; pan += 0.3 {
			require.NoError(t, live(head, scene.Pose{Pan: pan, Tilt: 200}, frame))
			requirePulses(t, board, s, 1500+11.11*float64(pan), 1500+11.11*30)
		}
		require.NoError(t, head.Halt())
		requirePulses(t, board, s, 0, 0)
	})
}

func TestAnotherProcessReleasesWhatACrashLeftPulsing(t *testing.T) {
	onI2C(t, func(t *testing.T, s Settings, b *bus, board fakeBoard) {
		require.NoError(t, live(NewHead(s, Platform{I2C: b.dial}.Open(s)), scene.Pose{}, time.Second))
		requirePulses(t, board, s, 1500, 1500)
		require.NoError(t, Platform{I2C: b.dial}.Open(s).Release(s.Pan.Channel, s.Tilt.Channel))
		requirePulses(t, board, s, 0, 0)
	})
}

func TestI2CFaultsAreRetriedAndExplained(t *testing.T) {
	onI2C(t, func(t *testing.T, s Settings, b *bus, board fakeBoard) {
		head := NewHead(s, Platform{I2C: b.dial}.Open(s))
		b.shut = fs.ErrNotExist
		require.ErrorIs(t, live(head, scene.Pose{}, time.Second), ErrNoI2C)
		b.shut = fs.ErrPermission
		require.ErrorContains(t, live(head, scene.Pose{}, time.Second), "i2c group")
		b.shut, b.spoil = nil, 1e6
		require.ErrorContains(t, live(head, scene.Pose{}, time.Second), "does not answer")
		b.spoil = 0
		require.NoError(t, live(head, scene.Pose{}, 2*time.Second))

		b.spoil = i2cTries - 1
		require.NoError(t, live(head, scene.Pose{Pan: 1}, frame))
		requirePulses(t, board, s, 1511, 1500)

		board.reset() // as a dip in its supply does
		for err := error(nil); !errors.Is(err, errReset); err = live(head, scene.Pose{Pan: 1}, frame) {
			require.Less(t, head.lastTurn, 10*time.Second)
		}
		require.NoError(t, live(head, scene.Pose{Pan: 1}, wakeInterval+2*frame))
		requirePulses(t, board, s, 1511, 0)
		require.NoError(t, live(head, scene.Pose{Pan: 1}, time.Second))
		requirePulses(t, board, s, 1511, 1500)
	})
}

func TestThePisOwnPWM(t *testing.T) {
	for _, header := range []string{"fe20c000.pwm", "3f20c000.pwm", "1f00098000.pwm"} { // Pi 4, Zero 2 W, Pi 5
		s, class, pins := Defaults(), t.TempDir(), [2]fakePin{}
		s.Board = PWM
		add := func(chip, device string) {
			require.NoError(t, os.Mkdir(filepath.Join(class, chip), 0o700))
			require.NoError(t, os.WriteFile(filepath.Join(class, chip, "export"), nil, 0o600))
			require.NoError(t, os.Symlink("../../../"+device, filepath.Join(class, chip, "device")))
		}
		pi := Platform{PWMClass: class, PWMPin: func(chip string, channel int) gobot.PWMPinner {
			require.Equal(t, "pwmchip2", filepath.Base(chip))
			return &pins[channel]
		}}
		add("pwmchip0", "1f0009c000.pwm") // a Pi 5's fan
		require.ErrorIs(t, pi.Open(s).Probe(), ErrNoPWM)
		add("pwmchip2", header)
		require.NoError(t, pi.Open(s).Probe())
		require.NoError(t, pi.Open(s).Release(0, 1))

		require.NoError(t, turn(NewHead(s, pi.Open(s)), scene.Pose{Pan: 10}, 2*time.Second))
		require.InDelta(t, 1_611_100, pins[0].duty, 1)
		require.Equal(t, fakePin{true, true, 20_000_000, 1_500_000}, pins[1])
		require.NoError(t, pi.Open(s).Release(0, 1))
		require.False(t, pins[0].enabled || pins[1].enabled)
	}
}
