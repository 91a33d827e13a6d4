package sim

import (
	"image"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"wwn/effectors"
	"wwn/scene"
)

func TestTruthIsWhereTheThingIsDrawn(t *testing.T) {
	room := NewRoom(3)
	s := Usual(640, 480).view(scene.Pose{Pan: 3, Tilt: -2}, 2*time.Second)
	var bare, with scene.Frame
	s.render(&bare, &Room{wall: room.wall})
	for _, thing := range room.Things {
		s.render(&with, &Room{Things: []*Thing{thing}, wall: room.wall})
		var drawn image.Rectangle
		for i := range with.Y {
			if with.Y[i] != bare.Y[i] {
				drawn = drawn.Union(image.Rect(i%640, i/640, i%640+1, i/640+1))
			}
		}
		box := scene.Box{X: float64(drawn.Min.X) / 640, Y: float64(drawn.Min.Y) / 480, W: float64(drawn.Dx()) / 640, H: float64(drawn.Dy()) / 480}
		require.Greater(t, s.box(thing).Overlap(box), 0.9, thing.Label)
	}
}

func TestFramesAreLateAndServosAreSlowAndLoose(t *testing.T) {
	room := NewRoom(1)
	for _, pace := range []Pace{RealTime, Unpaced} {
		synctest.Test(t, func(t *testing.T) {
			rig, f := NewRig(room, Usual(64, 48), pace), &scene.Frame{}
			var pans, delays []float64
			for n := range 90 {
				require.NoError(t, rig.Read(t.Context(), f))
				if to, ok := map[int]float64{0: 60, 30: 59.3, 60: 0}[n]; ok {
					require.NoError(t, rig.Pulse(0, servoMiddle+servoPerDegree*effectors.Microseconds(to)))
				}
				_, pose, _ := rig.Truth(room.Things[0], f.Number)
				pans, delays = append(pans, float64(pose.Pan)), append(delays, (rig.Now()-TimeOf(f.Number)).Seconds())
			}
			require.Equal(t, []float64{0, 0, 0}, pans[:3])
			require.InDelta(t, 400.0/Rate, pans[5]-pans[4], 0.5)
			require.InDelta(t, 59.84-0.5, pans[29], 0.01, "the nearest step, less half the dead band and backlash")
			require.InDelta(t, pans[29], pans[59], 0.01, "a small turn back is lost in them")
			require.InDelta(t, 0.5, pans[89], 0.01)
			require.InDeltaSlice(t, []float64{0.085, 0.115}, []float64{slices.Min(delays), slices.Max(delays)}, 0.002)
		})
	}
}

func TestATurnBlursThePicture(t *testing.T) {
	rig, f := NewRig(NewRoom(1), Usual(320, 240), Unpaced), &scene.Frame{}
	var edges []int
	require.NoError(t, rig.Pulse(0, 2200))
	for range 20 {
		require.NoError(t, rig.Read(t.Context(), f))
		sharp := 0
		for i := 1; i < len(f.Y); i++ {
			if int(f.Y[i])-int(f.Y[i-1]) > 30 {
				sharp++
			}
		}
		edges = append(edges, sharp)
	}
	require.Less(t, 3*edges[3], edges[19])
}

func TestAnExposureIsShortAndFitsBetweenFrames(t *testing.T) {
	for rate, want := range map[int]time.Duration{10: 20 * time.Millisecond, 30: 20 * time.Millisecond, 100: 10 * time.Millisecond} {
		hardware := Usual(64, 48)
		hardware.Rate = rate
		from, to := NewRig(NewRoom(1), hardware, Unpaced).advance(&scene.Frame{})
		require.Equal(t, want, to.at-from.at, "at %d frames a second", rate)
	}
}
