package effectors

import (
	"errors"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"wwn/scene"
)

type fakeServos struct {
	pose     scene.Pose
	released bool
	err      error
}

func (s *fakeServos) Release() error { s.released = true; return nil }
func (s *fakeServos) Drive(p scene.Pose) error {
	if s.err == nil {
		s.pose = p
	}
	return s.err
}

func TestNoOrderGetsPastTheLimits(t *testing.T) {
	angle := rapid.OneOf(rapid.Float64Range(-400, 400), rapid.SampledFrom([]float64{math.NaN(), math.Inf(1), math.Inf(-1)}))
	rapid.Check(t, func(t *rapid.T) {
		s, servos := Defaults(), &fakeServos{}
		head := NewHead(s, servos)
		for range 30 {
			before, over := servos.pose, time.Duration(rapid.IntRange(-100, 5000).Draw(t, "ms"))*time.Millisecond
			ordered, _ := head.Turn(scene.Pose{Pan: scene.Degrees(angle.Draw(t, "pan")), Tilt: scene.Degrees(angle.Draw(t, "tilt"))}, over)
			p, most := servos.pose, float64(s.Speed)*min(max(over, 0), longestStep).Seconds()+1e-9
			require.Equal(t, p, ordered)
			require.True(t, p.Pan >= s.PanMin && p.Pan <= s.PanMax && p.Tilt >= s.TiltMin && p.Tilt <= s.TiltMax, "%v", p)
			require.InDelta(t, float64(before.Pan), float64(p.Pan), most)
			require.InDelta(t, float64(before.Tilt), float64(p.Tilt), most)
		}
	})
}

func TestAHeadKnowsWhenItHasNotMoved(t *testing.T) {
	broken := &fakeServos{err: errors.New("no answer")}
	for _, servos := range []Servos{nil, broken} {
		head := NewHead(Defaults(), servos)
		pose, _ := head.Turn(scene.Pose{Pan: 5}, time.Second)
		require.Zero(t, pose)
		require.NoError(t, head.Halt())
	}
	require.True(t, broken.released)
}
