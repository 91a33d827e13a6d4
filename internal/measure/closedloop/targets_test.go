package closedloop

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"wwn/internal/measure/needs"
	"wwn/internal/measure/sim"
	"wwn/scene"
	"wwn/sensors"
)

var room = sim.NewRoom(sim.UsualSeed)

// Each target is a benchmark at full size and length. The quicker ones are also tests, on a picture of half the width.
var full, half = sim.Usual(640, 480), sim.Usual(320, 240)

// report gives a benchmark's figure. A test only checks it.
func report(t testing.TB, value float64, unit string) {
	if b, ok := t.(*testing.B); ok {
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(value, unit)
	}
}

func TestStep(t *testing.T)      { steps(t, half) }
func BenchmarkStep(b *testing.B) { steps(b, full) }

func steps(t testing.TB, h sim.Hardware) {
	l := newLoop(t, room, h).ready()
	var slowest, farthest float64
	for i, to := range []scene.Pose{{Pan: 15}, {}, {Tilt: 15}, {}, {Pan: -10.6, Tilt: -10.6}, {}, {Pan: -15}, {Pan: -30}} {
		trace := l.follow(still(to), 2.5)
		seconds, overshoot := trace.settling()
		if slowest, farthest = max(slowest, seconds), max(farthest, overshoot); i == 0 {
			draw(t, "step", trace[:30], nil)
		}
	}
	report(t, slowest, "s-to-2°")
	report(t, 100*farthest, "%overshoot")
	assert.LessOrEqual(t, slowest, 0.45)
	assert.Less(t, farthest, 0.1)
}

// BenchmarkAgainstPID gives the PID every advantage: its gains are searched on the very paths
// that it is scored on, while gaze was tuned on other reaches than these.
func BenchmarkAgainstPID(b *testing.B) {
	const seconds, warmUp, finalists = 60, 2, 3
	names, paths := []string{"sine", "reaches"}, []path{sine, reaches(11)}
	run := func(l *loop, i int) trace { return l.follow(paths[i], seconds).after(warmUp) }
	grid := searchGains(b, func(fresh func() *loop) []float64 { return []float64{run(fresh(), 0).rms(), run(fresh(), 1).rms()} })
	traces := map[gains][2]trace{}
	best := func(cost func(errors []float64) float64) (winner gains) {
		least := math.Inf(1)
		for _, g := range grid.best(finalists, cost) {
			if _, done := traces[g]; !done {
				traces[g] = [2]trace{run(newLoop(b, room, full).underPID(g), 0), run(newLoop(b, room, full).underPID(g), 1)}
			}
			if c := cost([]float64{traces[g][0].rms(), traces[g][1].rms()}); c < least {
				winner, least = g, c
			}
		}
		return winner
	}
	forBoth := best(func(e []float64) float64 { return math.Hypot(e[0], e[1]) })
	for i, name := range names {
		ours, forThis := run(newLoop(b, room, full).ready(), i), best(func(e []float64) float64 { return e[i] })
		report(b, ours.rms(), name+"-°")
		report(b, traces[forBoth][i].rms(), name+"-PID-°")
		report(b, traces[forThis][i].rms(), name+"-own-PID-°")
		b.Logf("%s: gains for both paths %.3f, for this one %.3f", name, forBoth, forThis)
		draw(b, name, ours[:12*sim.Rate], traces[forBoth][i][:12*sim.Rate])
		assert.LessOrEqual(b, ours.rms(), traces[forBoth][i].rms()/2, name)
	}
}

func TestSmoothPaths(t *testing.T) {
	l := newLoop(t, room, half).ready()
	assert.Less(t, l.follow(sine, 12).after(2).rms(), 0.6)
	assert.Less(t, l.follow(reaches(12), 20).rms(), 1.1)
}

func TestStillTarget(t *testing.T)      { rests(t, half, 20) }
func BenchmarkStillTarget(b *testing.B) { rests(b, full, 60) }

func rests(t testing.TB, h sim.Hardware, seconds float64) {
	c, _, err := newLoop(t, room, h).calibrate()
	require.NoError(t, err)
	moves := 0
	// The nearest is 15 cm from the axes, with the camera 3 cm ahead of them.
	for _, placing := range []sim.Placing{{Size: 4}, {Size: size}, {Size: 30, Nearness: 0.2}} {
		l := newLoop(t, room, h)
		l.gaze.Calibrate(c)
		l.placing = placing
		l.teach().follow(func(t float64) scene.Pose { return scene.Pose{}.Plus(min(t, 1), scene.Pose{Pan: 12.3, Tilt: -5.2}) }, 5)
		before := l.servos.moves
		for _, s := range l.run(seconds) {
			require.True(t, s.seen)
			require.Less(t, s.off(), max(1, float64(placing.Size)/15))
		}
		moves += l.servos.moves - before
	}
	report(t, float64(moves), "moves")
	assert.Zero(t, moves)
}

// The fish rocks where it is, so that its box keeps changing shape round one centre.
func TestABoxThatChangesShapeLeavesTheServosAlone(t *testing.T) {
	l := newLoop(t, room, half).ready()
	began := l.now()
	l.fish.Path = func(at time.Duration) sim.Placing {
		return sim.Placing{Size: size, Roll: scene.Degrees(60 * math.Sin((at - began).Seconds()))}
	}
	before, narrowest, widest := l.servos.moves, math.Inf(1), 0.0
	for range 10 * sim.Rate {
		l.step()
		require.NotEmpty(t, l.sight.Label)
		aspect := l.sight.Box.W / l.sight.Box.H
		narrowest, widest = min(narrowest, aspect), max(widest, aspect)
	}
	require.Greater(t, widest/narrowest, 1.2)
	require.Zero(t, l.servos.moves-before)
}

var mountings = []sensors.Mounting{{}, {UpsideDown: true}, {Mirrored: true}, {UpsideDown: true, Mirrored: true}}

func rigOf(h sim.Hardware, latency, rate, mounting int) sim.Hardware {
	h.Latency, h.Rate, h.Mounting = time.Duration(latency)*time.Millisecond, rate, mountings[mounting]
	return h
}

func TestAnyRig(t *testing.T) {
	swapped := rigOf(half, 120, 25, 2)
	swapped.Swapped, swapped.Height, swapped.FieldOfView = true, 180, 100
	anyRig(t, needs.Sample([]sim.Hardware{swapped, rigOf(half, 40, 10, 0), rigOf(half, 40, 60, 2), rigOf(half, 250, 10, 1), rigOf(half, 250, 60, 3)})...)
}

func BenchmarkAnyRig(b *testing.B) {
	var rigs []sim.Hardware
	for _, latency := range []int{40, 100, 170, 250} {
		for _, rate := range []int{10, 15, 30, 60} {
			for mounting := range mountings {
				rigs = append(rigs, rigOf(full, latency, rate, mounting))
			}
		}
	}
	anyRig(b, rigs...)
}

// anyRig calibrates robots that are told nothing of their mounting. One that oscillates would neither settle nor come to rest.
func anyRig(t testing.TB, rigs ...sim.Hardware) {
	var longest, latencyOff, lensOff, overshot, worst float64
	for _, h := range rigs {
		which, l := fmt.Sprintf("%+v", h), newLoop(t, room, h)
		c, took, err := l.calibrate()
		require.NoError(t, err, which)
		const pulseWait = 0.01 // an order waits half a pulse period for its servo, which counts as latency
		longest, latencyOff = max(longest, took.Seconds()), max(latencyOff, math.Abs(c.Latency-pulseWait-h.Latency.Seconds()))
		lensOff = max(lensOff, math.Abs(float64(c.Across/h.FieldOfView)-1))

		seconds, overshoot := l.teach().follow(still(scene.Pose{Pan: 12, Tilt: 9}), 4).settling()
		assert.Less(t, seconds, h.Latency.Seconds()+0.6, which)
		before := l.servos.moves
		l.run(2)
		assert.Equal(t, before, l.servos.moves, "it does not come to rest: %s", which)
		l.follow(still(scene.Pose{}), 2)
		overshot, worst = max(overshot, overshoot), max(worst, l.follow(sine, 8).after(2).rms())
		l.follow(still(scene.Pose{}), 4)
		before = l.servos.moves
		assert.Less(t, l.run(1).rms(), 1.0, which)
		assert.Equal(t, before, l.servos.moves, "it does not come to rest after the sine: %s", which)
	}
	report(t, longest, "s-calibrating")
	report(t, 1000*latencyOff, "ms-latency-error")
	report(t, 100*lensOff, "%lens-error")
	report(t, 100*overshot, "%overshoot")
	report(t, worst, "sine-°")
	assert.Less(t, longest, 20.0)
	assert.Less(t, latencyOff, 0.015)
	assert.Less(t, lensOff, 0.04)
	assert.Less(t, overshot, 0.15)
	assert.Less(t, worst, 2.0)
}
