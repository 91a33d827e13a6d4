package sim

import (
	"image"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"wwn/scene"
)

func TestTruthIsWhereTheThingIsDrawn(t *testing.T) {
	room := NewRoom(3)
	s := shot{scene.NewLens(fieldOfView, 4.0/3), 640, 480, scene.Pose{Pan: 3, Tilt: -2}, 2 * time.Second}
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

func TestFramesAreLateAndServosAreSlow(t *testing.T) {
	room := NewRoom(1)
	for _, pace := range []Pace{RealTime, Unpaced} {
		synctest.Test(t, func(t *testing.T) {
			rig, f, began := NewRig(room, 64, 48, pace), &scene.Frame{}, time.Now()
			var pans []float64
			for n := range 16 {
				require.NoError(t, rig.Read(t.Context(), f))
				if n == 0 {
					require.NoError(t, rig.Drive(scene.Pose{Pan: 10}))
				}
				_, pose, _ := rig.Truth(room.Things[0], f.Number)
				pans = append(pans, float64(pose.Pan))
			}
			require.InDeltaSlice(t, []float64{0, 0, 0, 0, 5.7, 8.1}, pans[:6], 0.2)
			require.InDelta(t, 10, pans[15], 0.01)
			if pace == RealTime {
				require.Equal(t, TimeOf(15)+latency, time.Since(began))
			}
		})
	}
}
