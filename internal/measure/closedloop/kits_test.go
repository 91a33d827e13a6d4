package closedloop

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"wwn/agent/calibrate"
	"wwn/configs"
	"wwn/effectors"
	"wwn/internal/measure/needs"
	"wwn/scene"
)

// pulseRange is the shortest and the longest pulse that a servo bears.
type pulseRange [2]effectors.Microseconds

// safePulses has each kit's ranges for pan and tilt, from its maker's code and its owners' reports.
var safePulses = map[effectors.Kind][2]pulseRange{
	// A Waveshare degree is 501 + 2000/180 microseconds. Pan goes from 10 to 170, and tilt from 10 to 60.
	"waveshare": {{612, 2390}, {612, 1168}},
	// Arducam allows 500 to 2500 for pan and 667 to 2111 for tilt. A board at 29.6 MHz shortens pulses by 15.5%.
	"arducam":  {{592, 2500}, {790, 2111}},
	"pimoroni": {{575, 2325}, {575, 2325}},
}

// kit puts a real kit's channels and homes on the simulated servos, and fails the test at a pulse that would harm one.
type kit struct {
	*testing.T
	effectors.Servos
	settings effectors.Settings
	swapped  bool
}

func (k kit) Pulse(channel int, length effectors.Microseconds) error {
	axis, home := 0, k.settings.Pan.Home
	if (channel == k.settings.Tilt.Channel) != k.swapped {
		axis, home = 1, k.settings.Tilt.Home
	}
	safe := safePulses[k.settings.Kind][axis]
	require.True(k, length >= safe[0] && length <= safe[1], "axis %d got %v us, outside %v", axis, length, safe)
	simulated := effectors.Defaults()
	degrees := (length - home) / k.settings.PerDegree
	return k.Servos.Pulse(axis, simulated.Pan.Home+degrees*simulated.PerDegree)
}

// onKit returns an uncalibrated robot on a kit, whose settings file has the given lines under [head].
func onKit(t *testing.T, kind effectors.Kind, lines string, swapped bool) *loop {
	s := configs.Defaults()
	require.NoError(t, s.Parse("wwn.toml", fmt.Appendf(nil, "[head]\nkind = %q\n%s", kind, lines)))
	l := newLoopOn(t, room, half, s.Head)
	l.servos.Servos = kit{t, l.rig, s.Head, swapped}
	l.placing.Size = 0
	return l
}

// visitCorners orders the head past each end of its travel.
func (l *loop) visitCorners() {
	for _, far := range []scene.Degrees{200, -200} {
		for range 45 {
			l.rig.Skip(l.frame)
			require.NoError(l, l.gaze.Point(scene.Pose{Pan: far, Tilt: far}))
		}
	}
}

func TestNoKitIsHarmedWhicheverWayItIsPlugged(t *testing.T) {
	for _, kind := range needs.Sample(slices.Sorted(maps.Keys(safePulses))) {
		for _, swapped := range []bool{false, true} {
			t.Run(fmt.Sprint(kind, " swapped ", swapped), func(t *testing.T) {
				parked := onKit(t, kind, "", swapped)
				parked.visitCorners()
				require.NoError(t, parked.head.Halt())

				l := onKit(t, kind, "", swapped)
				c, _, err := l.calibrate()
				require.NoError(t, err)
				require.Equal(t, swapped, c.Swapped)
				require.InDelta(t, 62, float64(c.Across), 2)
				if !swapped {
					require.Less(t, l.run(2).after(1.9)[0].head.Length(), scene.Degrees(1), "it faces the front")
					require.InDelta(t, 60, float64(l.head.Nearest(scene.Pose{Pan: 60}).Pan), 0.01, "pan has its own travel")
				}
				l.visitCorners()
				require.NoError(t, l.head.Halt())
			})
		}
	}
}

func TestANarrowedOrStillAxisIsCalibratedSafely(t *testing.T) {
	for _, lines := range []string{"pan.min = -45", "pan.min = -43.1", "tilt.min = 0\ntilt.max = 0"} {
		c, _, err := onKit(t, "waveshare", lines, false).calibrate()
		require.NoError(t, err, lines)
		require.InEpsilon(t, 62, float64(c.Across), 0.04, lines)
	}
	_, _, err := onKit(t, "waveshare", "tilt.min = 0\ntilt.max = 0", true).calibrate()
	require.ErrorContains(t, err, "swap their plugs")
}

func TestServosWithNoPulseInCommonWaitForTheOwnersWord(t *testing.T) {
	const stillPan = "pan.min = 0\npan.max = 0\n"
	l := onKit(t, "waveshare", stillPan, true)
	require.ErrorContains(t, l.gaze.Stay(), "pan is on channel 1 and tilt on 0, set head.plugs_checked")
	require.NoError(t, l.head.Halt())
	require.Zero(t, l.servos.moves)

	_, _, err := onKit(t, "waveshare", stillPan+"plugs_checked = true", false).calibrate()
	require.NoError(t, err)
}

func TestASavedCalibrationSaysWhichServoIsWhich(t *testing.T) {
	const saved = `{"of": "a kit", "swapped": false, "reversed": [false, false],
		"across": 62, "stretch": 1, "latency": 0.11, "lag": 0.04, "slack": [1, 1]}`
	path := filepath.Join(t.TempDir(), "robot.calibration")
	require.NoError(t, os.WriteFile(path, []byte(saved), 0o600))
	for of, wakesAt := range map[string]float64{"a kit": 1500, "another kit": 1044} {
		l := onKit(t, "waveshare", "", false)
		c, _ := calibrate.Load(path, of) // For another kit it gives the guess.
		l.gaze.Calibrate(c)
		require.NoError(t, l.gaze.Stay())
		require.InDelta(t, wakesAt, float64(l.servos.last[1]), 1, of)
	}
}
