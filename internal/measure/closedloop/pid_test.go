package closedloop

import (
	"cmp"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"wwn/agent"
	"wwn/internal/measure/sim"
	"wwn/scene"
)

// gains are those of the usual pan/tilt tracker, which in each frame adds a PID of the pixel error to the servo's angle.
// With i = 0 that is a PI on the angle itself, which is the other usual form.
type gains struct{ p, i, d float64 }

func (l *loop) pid(g gains) func(scene.Box, time.Duration) {
	var sum, last scene.Pose
	return func(box scene.Box, _ time.Duration) {
		aim := l.head.Pose()
		if box != (scene.Box{}) {
			const degreesAcross = 69 // in the middle of the picture; it only scales the gains
			off := scene.Pose{Pan: scene.Degrees(box.Centre().X - 0.5), Tilt: scene.Degrees(0.5-box.Centre().Y) * 3 / 4}
			off = scene.Pose{}.Plus(degreesAcross, off)
			sum = sum.Plus(1, off)
			aim, last = aim.Plus(g.p, off).Plus(g.i, sum).Plus(g.d, off.Minus(last)), off
		}
		require.NoError(l, l.head.Turn(aim, l.rig.Now()))
	}
}

// unhand replaces the engine by one that does not steer.
func (l *loop) unhand() {
	var err error
	l.engine, err = agent.New(agent.Options{KeepFrames: agent.KeepFrames})
	require.NoError(l, err)
}

// underPID gives the head to a PID, which sees through the real brain.
func (l *loop) underPID(g gains) *loop {
	l.unhand()
	see, steer := l.step, l.pid(g)
	l.step = func() {
		see()
		steer(l.sight.Box, 0)
	}
	return l.teach()
}

// grid is each set of gains with its errors.
type grid map[gains][]float64

// searchGains scores 1,320 sets of gains, on robots that are given the true box.
func searchGains(t testing.TB, score func(fresh func() *loop) []float64) grid {
	errors := grid{}
	for p := 1.0; p <= 12; p++ {
		for _, i := range []float64{0, 0.003, 0.007, 0.012, 0.02, 0.03, 0.04, 0.05, 0.06, 0.08} {
			for d := 0.0; d <= 10; d++ {
				g := gains{0.04 * p, i, 0.15 * d}
				errors[g] = score(func() *loop {
					l := newLoop(t, room, sim.Usual(64, 48))
					l.blind(l.pid(gains{})).run(2)
					return l.blind(l.pid(g))
				})
			}
		}
	}
	return errors
}

func (g grid) best(n int, cost func(errors []float64) float64) []gains {
	return slices.SortedFunc(maps.Keys(g), func(a, b gains) int { return cmp.Compare(cost(g[a]), cost(g[b])) })[:n]
}
