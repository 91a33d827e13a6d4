package closedloop

import (
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"wwn/effectors"
	"wwn/internal/measure/sim"
	"wwn/scene"
	"wwn/sensors"
)

func TestCalibrationRefusesToGuess(t *testing.T) {
	blank := *room
	blank.Blank()
	deadPan, deadTilt, late := half, half, half
	deadPan.Dead[0], deadTilt.Dead[1], late.Latency = true, true, 900*time.Millisecond
	for cause, l := range map[string]*loop{
		"the scene is blank":          newLoop(t, &blank, half),
		"the pan servo did not move":  newLoop(t, room, deadPan),
		"the tilt servo did not move": newLoop(t, room, deadTilt),
		"did not keep time":           newLoop(t, room, late),
	} {
		l.room.Things = nil
		_, _, err := l.calibrate()
		require.ErrorContains(t, err, cause)
	}
}

type stopped struct{ effectors.Servos }

func (s stopped) Pulse(channel int, length effectors.Microseconds) error {
	return s.Servos.Pulse(channel, min(length, 1533))
}

func TestCalibrationNoticesAStopAndAPause(t *testing.T) {
	l := newLoop(t, room, half)
	l.servos.Servos = stopped{l.rig}
	_, _, err := l.calibrate()
	require.ErrorContains(t, err, "nothing stops them")

	l = newLoop(t, room, half)
	step := l.step
	l.step = func() {
		for i := 0; l.number == 300 && i < 7*sim.Rate; i++ {
			l.rig.Skip(l.frame)
		}
		step()
	}
	_, _, err = l.calibrate()
	require.ErrorContains(t, err, "paused")
}

func TestCalibrationAmongMovingThingsAndAgain(t *testing.T) {
	h := rigOf(half, 100, 30, 1)
	h.Swapped = true
	l := newLoop(t, room, h)
	l.room.Things = room.Things
	first, _, err := l.calibrate()
	require.NoError(t, err)
	require.InDelta(t, 62, float64(first.Across), 2)
	second, _, err := l.calibrate()
	require.NoError(t, err)
	require.Equal(t, first.Wiring, second.Wiring)
	require.True(t, second.Swapped && second.Reversed == [2]bool{true, true})
}

func TestALostThingIsLookedForAndThenTheHeadGoesHome(t *testing.T) {
	l := newLoop(t, room, half).ready()
	l.follow(func(t float64) scene.Pose { return scene.Pose{Pan: scene.Degrees(15 * t)} }, 1.5)
	l.placing.Size = 0
	trace := l.run(26)
	at := func(seconds float64) scene.Pose { return trace.after(seconds)[0].head }
	require.InDelta(t, float64(at(0.4).Pan), float64(at(0.75).Pan), 0.1, "it holds")
	require.InDelta(t, 22.5+12, float64(at(2).Pan), 4, "it looks where the thing was heading")
	var least, most scene.Pose
	for _, s := range trace.after(0.2) {
		require.False(t, s.seen, "at %.1f s", s.seconds)
		least, most = scene.Pose{Pan: min(least.Pan, s.head.Pan), Tilt: min(least.Tilt, s.head.Tilt)}, scene.Pose{Pan: max(most.Pan, s.head.Pan), Tilt: max(most.Tilt, s.head.Tilt)}
	}
	require.InDeltaSlice(t, []float64{-65, -25, 65, 25}, []float64{float64(least.Pan), float64(least.Tilt), float64(most.Pan), float64(most.Tilt)}, 1, "it scans the room, and keeps off the limits")
	require.Less(t, at(24.5).Length(), scene.Degrees(1), "it goes home")
	before := l.servos.moves
	l.run(3)
	require.Equal(t, before, l.servos.moves)

	l.placing.Size = size
	require.Less(t, l.follow(still(scene.Pose{Pan: -20, Tilt: 5}), 2).after(1).rms(), 1.0, "it takes the thing up again")
	require.Less(t, l.follow(still(scene.Pose{Pan: 60, Tilt: -20}), 24).after(22).rms(), 1.0, "it finds it across the room")
}

func TestNothingWindsUpAtATravelLimit(t *testing.T) {
	l := newLoop(t, room, half).ready()
	for _, s := range l.follow(func(t float64) scene.Pose { return scene.Pose{Tilt: scene.Degrees(min(20*t, 42))} }, 10) {
		require.True(t, s.seen && s.head.Tilt < 30.5, "%+v", s)
	}
	back := l.follow(func(t float64) scene.Pose { return scene.Pose{Tilt: scene.Degrees(42 - 20*t)} }, 2)
	require.Less(t, back.after(0.9).rms(), 1.0, "the thing comes within reach at 0.6 s")
}

func TestAnUnpoweredTiltSags(t *testing.T) {
	l := newLoop(t, room, half).ready()
	require.NoError(t, l.rig.Release(0, 1))
	l.step = func() { l.rig.Skip(l.frame); l.number = l.frame.Number }
	require.InDelta(t, -25, float64(l.run(2).after(1.9)[0].head.Tilt), 1)
}

// The film is of the room, through a lens as wide as the screen, so that the truth is known.
func TestItPansOverARecordedVideo(t *testing.T) {
	file, wide := filepath.Join(t.TempDir(), "film.y4m"), half
	wide.FieldOfView = 84
	recording, err := sensors.Record(t.Context(), file, sim.Rate)
	require.NoError(t, err)
	camera, f := sim.NewRig(room, wide, sim.Unpaced), &scene.Frame{}
	for range 9 * sim.Rate {
		require.NoError(t, camera.Read(t.Context(), f))
		require.NoError(t, recording.Write(f))
	}
	require.NoError(t, recording.Close())

	screen, err := sim.NewVideoScreen(t.Context(), sensors.NewSource(file))
	require.NoError(t, err)
	defer screen.Close()
	l, fish := newLoop(t, &screen.Room, half), room.Thing("fish")
	c, _, err := newLoop(t, room, half).calibrate()
	require.NoError(t, err)
	l.gaze.Calibrate(c)
	l.run(1.5)
	box, _, _ := l.rig.Truth(fish, l.number)
	require.NoError(t, l.engine.Teach("fish", box))
	l.fish = fish
	trace := l.run(7).after(1)
	require.Less(t, trace.rms(), 1.0)
	require.True(t, slices.ContainsFunc(trace, func(s sample) bool { return s.head.Minus(trace[0].head).Length() > 10 }))
}
