package effectors

import (
	"errors"
	"math"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"wwn/scene"
)

const frame = 33 * time.Millisecond

type fakeServos struct {
	pulses [2]Microseconds // 0 is unpowered
	last   [2]Microseconds
	err    error
}

func (s *fakeServos) Release(...int) error { s.pulses = [2]Microseconds{}; return s.err }
func (s *fakeServos) Pulse(channel int, length Microseconds) error {
	if s.err == nil {
		s.pulses[channel], s.last[channel] = length, length
	}
	return s.err
}

// turn turns a head on each frame for a while, and returns the last error.
func turn(h *Head, to scene.Pose, lasting time.Duration) (err error) {
	for end := h.lastTurn + lasting; h.lastTurn < end; {
		err = h.Turn(to, h.lastTurn+frame)
	}
	return err
}

func TestNoOrderOrWiringGetsPastTheLimits(t *testing.T) {
	angle := rapid.OneOf(rapid.Float64Range(-400, 400), rapid.SampledFrom([]float64{math.NaN(), math.Inf(1), math.Inf(-1)}))
	rapid.Check(t, func(t *rapid.T) {
		s, servos := Defaults(), &fakeServos{}
		s.Pan.Min, s.Tilt.Home, s.Tilt.Max = -135, Microseconds(rapid.IntRange(500, 2500).Draw(t, "home")), 10
		head := NewHead(s, servos)
		require.NoError(t, turn(head, scene.Pose{}, time.Second))
		for range 40 {
			if rapid.IntRange(0, 9).Draw(t, "rewire") == 0 {
				head.Rewire(Wiring{Swapped: rapid.Bool().Draw(t, "swapped"), Reversed: [2]bool{rapid.Bool().Draw(t, "pan"), rapid.Bool().Draw(t, "tilt")}})
			}
			before, over := servos.pulses, time.Duration(rapid.IntRange(-100, 5000).Draw(t, "ms"))*time.Millisecond
			_ = head.Turn(scene.Pose{Pan: scene.Degrees(angle.Draw(t, "pan")), Tilt: scene.Degrees(angle.Draw(t, "tilt"))}, head.lastTurn+over)
			for i, servo := range []Servo{s.Pan, s.Tilt} {
				degrees := scene.Degrees((servos.pulses[i] - servo.Home) / s.PerDegree)
				require.True(t, degrees >= servo.Min-1e-3 && degrees <= servo.Max+1e-3 && servos.pulses[i] >= 500 && servos.pulses[i] <= 2500, "%v", servos.pulses)
				require.InDelta(t, float64(before[i]), float64(servos.pulses[i]), float64(s.Speed)*float64(s.PerDegree)*min(max(over, 0), longestStep).Seconds()+1e-3)
			}
		}
	})
}

func TestItSpeedsUpGentlyAndTakesSubDegreeSteps(t *testing.T) {
	head := NewHead(Defaults(), &fakeServos{})
	require.NoError(t, turn(head, scene.Pose{Pan: 0.1}, time.Second))
	require.InDelta(t, 0.1, float64(head.Pose().Pan), 1e-4)
	var pans []float64
	for range 4 {
		require.NoError(t, turn(head, scene.Pose{Pan: 60}, frame))
		pans = append(pans, float64(head.Pose().Pan))
	}
	require.InDeltaSlice(t, []float64{3.37, 9.9, 17.82, 25.74}, pans, 0.01)
	require.NoError(t, head.Turn(scene.Pose{Pan: 60}, head.lastTurn+time.Second))
	require.InDelta(t, 25.74+1.2, float64(head.Pose().Pan), 0.01, "after a pause")
}

func TestItWakesOneServoAtATimeAndParksBeforeItLetsGo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		servos := &fakeServos{}
		head := NewHead(Defaults(), servos)
		require.NoError(t, head.Start())
		require.Zero(t, servos.pulses)
		far := scene.Pose{Pan: 60, Tilt: -20}
		require.NoError(t, turn(head, far, wakeInterval))
		require.Equal(t, [2]Microseconds{1500, 0}, servos.pulses)
		require.NoError(t, turn(head, far, wakeInterval))
		require.Equal(t, [2]Microseconds{1500, 1500}, servos.pulses)
		require.NoError(t, turn(head, far, time.Second))
		require.InDelta(t, 0, float64(head.Pose().Minus(far).Length()), 1e-3)

		began := time.Now()
		require.NoError(t, head.Halt())
		require.Equal(t, [2]Microseconds{1500, 1500}, servos.last)
		require.Zero(t, servos.pulses)
		require.Greater(t, time.Since(began).Seconds(), float64(far.Pan/parkSpeed))
	})
}

func TestAFailureIsReportedEvenAtRestAndRiddenOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		servos, there := &fakeServos{}, scene.Pose{Pan: 9}
		head := NewHead(Defaults(), servos)
		require.NoError(t, turn(head, there, 2*time.Second))
		servos.err, servos.pulses = errors.New("no answer"), [2]Microseconds{}
		require.Error(t, turn(head, there, refreshInterval+frame))
		require.Error(t, turn(head, scene.Pose{}, 3*time.Second))
		require.InDelta(t, 9, float64(head.Pose().Pan), 1e-3, "it knows that it has not moved")
		servos.err = nil
		require.NoError(t, turn(head, scene.Pose{}, 2*time.Second))
		require.Equal(t, [2]Microseconds{1500, 1500}, servos.pulses)
		servos.err = errors.New("no answer")
		require.Error(t, turn(head, there, time.Second))
		require.Error(t, head.Halt())
	})
}

func TestAHeadThatWasNeverTurnedLeavesTheServosToWhoeverHasThem(t *testing.T) {
	servos := &fakeServos{pulses: [2]Microseconds{1200, 1200}}
	require.NoError(t, NewHead(Defaults(), servos).Halt())
	require.NotZero(t, servos.pulses)
}
