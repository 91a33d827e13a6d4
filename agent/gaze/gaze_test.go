package gaze

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"wwn/effectors"
	"wwn/scene"
)

type servos struct{ orders []scene.Pose }

func (s *servos) Drive(p scene.Pose) error { s.orders = append(s.orders, p); return nil }
func (s *servos) Release() error           { return nil }

const period, latency = time.Second / 30, 100 * time.Millisecond

func follow(t *testing.T, frames int, target func(seconds float64) float64) (*Gaze, *servos) {
	s := &servos{}
	g := New(effectors.NewHead(effectors.Defaults(), s), latency)
	for n := range frames {
		taken := time.Duration(n) * period
		require.NoError(t, g.Follow(scene.Pose{Pan: scene.Degrees(target(taken.Seconds()))}, taken, period))
	}
	return g, s
}

func TestItAimsAheadOfASteadyTarget(t *testing.T) {
	g, _ := follow(t, 60, func(s float64) float64 { return 25 * s })
	now := 59*period + latency
	require.InDelta(t, 25*now.Seconds(), float64(g.PoseAt(now).Pan), 0.5, "the frames are 2.5 degrees behind")
}

func TestAStillTargetLetsTheServosRest(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 1))
	_, s := follow(t, 600, func(float64) float64 { return 5 + 0.05*dice.NormFloat64() })
	require.Len(t, s.orders, 1)
}

func TestAJumpIsNotTakenForSpeed(t *testing.T) {
	_, s := follow(t, 60, func(s float64) float64 { return 20 * float64(int(s)) })
	for _, order := range s.orders {
		require.LessOrEqual(t, order.Pan, scene.Degrees(20))
	}
	require.InDelta(t, 20, float64(s.orders[len(s.orders)-1].Pan), 0.01)
}
