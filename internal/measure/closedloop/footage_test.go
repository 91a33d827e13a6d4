package closedloop

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"wwn/internal/measure/score"
	"wwn/internal/measure/sim"
	"wwn/scene"
	"wwn/sensors"
)

var footage = flag.String("footage", "", "a folder of folders, each with a video.mp4 and its groundtruth.txt")

// BenchmarkFootage closes the loop on real videos. The head is held on the thing for
// up to five seconds of lessons, and then left to gaze, or to a PID, for the rest of twenty.
func BenchmarkFootage(b *testing.B) {
	videos, _ := filepath.Glob(filepath.Join(*footage, "*", "video.mp4"))
	if *footage == "" {
		b.Skip("it needs -footage")
	}
	require.NotEmpty(b, videos)
	c, _, err := newLoop(b, room, full).calibrate()
	require.NoError(b, err)
	for _, who := range []string{"wwn", "PID"} {
		var medians, near, centred float64
		for _, video := range videos {
			screen, err := sim.NewVideoScreen(b.Context(), sensors.NewSource(video))
			require.NoError(b, err)
			l := newLoop(b, &screen.Room, full)
			l.gaze.Calibrate(c)
			offs, inMiddle := l.watch(screen, filepath.Join(filepath.Dir(video), "groundtruth.txt"), who == "PID")
			require.NoError(b, screen.Close())
			slices.Sort(offs)
			within, _ := slices.BinarySearch(offs, 5)
			medians, near = medians+offs[len(offs)/2], near+float64(within)/float64(len(offs))
			centred += float64(inMiddle) / float64(len(offs))
			b.Logf("%s, %s: median %.2f°, %d%% within 5°", who, filepath.Base(filepath.Dir(video)), offs[len(offs)/2], 100*within/len(offs))
		}
		report(b, medians/float64(len(videos)), who+"-median-°")
		report(b, 100*near/float64(len(videos)), who+"-%within-5°")
		report(b, 100*centred/float64(len(videos)), who+"-%in-middle-third")
	}
}

// watch returns how far the head is from a film's thing, in each frame that has it after the lessons,
// and in how many of those the thing's centre is in the middle third of the picture, both across and down.
func (l *loop) watch(screen *sim.VideoScreen, truth string, pid bool) (offs []float64, inMiddle int) {
	file, err := os.Open(truth)
	require.NoError(l, err)
	defer file.Close()
	listed, err := score.ReadTruth(file, screen.Size().X, screen.Size().Y)
	require.NoError(l, err)
	frames := min(len(listed.Boxes), 20*sim.Rate)
	lens, steer := scene.NewLens(full.FieldOfView, 4.0/3), l.pid(gains{0.28, 0.04, 1.05})
	if l.teaching = true; pid {
		l.unhand()
	}
	for l.step(); int(l.number) < frames-1; l.step() {
		box := listed.Boxes[l.number]
		_, pose, _ := l.rig.Truth(room.Things[0], l.number)
		bearing := func(x, y float64) scene.Pose {
			return screen.Bearing(scene.Point{X: box.X + x*box.W, Y: box.Y + y*box.H})
		}
		if l.teaching = l.now() < min(5*time.Second, sim.TimeOf(int64(frames*3/10))); pid && !l.teaching {
			steer(l.sight.Box, 0)
		}
		if box.Area() == 0 {
			continue
		} else if !l.teaching {
			offs = append(offs, float64(bearing(0.5, 0.5).Minus(pose).Length()))
			if scene.Whole.Grown(1.0 / 3).Contains(lens.Project(pose, bearing(0.5, 0.5))) {
				inMiddle++
			}
			continue
		}
		at := func(x, y float64) scene.Point { return lens.Project(pose, bearing(x, y)) }
		seen := scene.Around(at(0.5, 0.5), at(1, 0.5).X-at(0, 0.5).X, at(0.5, 1).Y-at(0.5, 0).Y)
		if seen.Intersect(scene.Whole).Area() > 0.9*seen.Area() && l.head.Ready() {
			_ = l.engine.Teach("it", seen) // a refused view is one lesson fewer
		}
		require.NoError(l, l.gaze.Point(bearing(0.5, 0.5)))
	}
	return offs, inMiddle
}
