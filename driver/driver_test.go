package driver_test

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"gobot.io/x/gobot/v2"

	"wwn/agent"
	"wwn/agent/gaze"
	"wwn/driver"
	"wwn/effectors"
	"wwn/scene"
	"wwn/sensors"
	"wwn/teacher/protocol"
)

// camera shows a patterned square at 200 frames a second, unless it has a fault.
type camera struct{ isBroken, isHung atomic.Bool }

var square = scene.Box{X: 0.625, Y: 0.25, W: 0.25, H: 0.25}

func (c *camera) Picture(ctx context.Context) (image.Image, error) {
	if err := sensors.Sleep(ctx, 5*time.Millisecond); err != nil {
		return nil, err
	}
	for c.isHung.Load() {
		time.Sleep(time.Millisecond)
	}
	if c.isBroken.Load() {
		return nil, errors.New("unplugged")
	}
	picture := image.NewGray(image.Rect(0, 0, 128, 128))
	for i := range picture.Pix {
		x, y := i%128, i/128
		picture.Pix[i] = 100
		if image.Pt(x, y).In(square.Pixels(picture.Rect.Max)) {
			picture.Pix[i] = byte((x / 8 * (y/8 + 3) * 67) % 256)
		}
	}
	return picture, nil
}

// head notes the farthest that it has been told to pan, and the last.
type head struct{ farthest, last atomic.Int64 }

func (h *head) Point(p scene.Pose) error {
	millidegrees := int64(math.Round(1000 * float64(p.Pan)))
	h.last.Store(millidegrees)
	h.farthest.Store(max(h.farthest.Load(), millidegrees))
	return nil
}

func await(t *testing.T, what string, isSo func() bool) {
	t.Helper()
	require.Eventually(t, isSo, 20*time.Second, 2*time.Millisecond, what)
}

func Example() {
	wwn, _ := driver.New(driver.Options{Camera: sensors.FromPictures(&camera{})})
	seen := make(chan any, 1)
	_ = wwn.On(driver.Seen, func(name any) { seen <- name })
	robot := gobot.NewRobot("watcher", []gobot.Device{wwn})
	_ = robot.Start(false)
	_ = wwn.Teach(context.Background(), "square", square)
	fmt.Println(<-seen)
	_ = robot.Stop()
	// Output: square
}

func TestAHeadOfOnesOwnKeepsToItsReachAndAStuckHandlerStopsNothing(t *testing.T) {
	own, file := &head{}, filepath.Join(t.TempDir(), "brain")
	limited, err := effectors.FromAngles(own, scene.Pose{Pan: 10})
	require.NoError(t, err)
	wwn, err := driver.New(driver.Options{Camera: sensors.FromPictures(&camera{}), Head: limited, File: file})
	require.NoError(t, err)
	require.NoError(t, wwn.On(driver.Sight, func(any) { <-t.Context().Done() }))
	var sights atomic.Int64
	require.NoError(t, wwn.On(driver.Sight, func(any) { sights.Add(1) }))
	require.NoError(t, wwn.Start())
	require.NoError(t, wwn.Teach(t.Context(), "square", square))
	await(t, "another handler to go on", func() bool { return sights.Load() > 100 })
	await(t, "the head to reach its limit", func() bool { return own.last.Load() == 10_000 }) // The square stays to the right.

	require.NoError(t, wwn.Halt())
	require.Equal(t, []int64{10_000, 0}, []int64{own.farthest.Load(), own.last.Load()})
	require.Error(t, wwn.Teach(t.Context(), "square", square))
	saved, err := agent.New(agent.Options{File: file})
	require.NoError(t, err)
	defer saved.Close()
	require.Equal(t, []string{"square"}, saved.State().Labels)
}

func TestAFailingCameraIsReportedAndTriedAgain(t *testing.T) {
	c := &camera{}
	c.isBroken.Store(true)
	wwn, err := driver.New(driver.Options{Camera: sensors.FromPictures(c)})
	require.NoError(t, err)
	var isBlind atomic.Bool
	require.NoError(t, wwn.On(driver.State, func(s any) { isBlind.Store(s.(protocol.State).Blind) }))
	require.NoError(t, wwn.Start())
	t.Cleanup(func() { _ = wwn.Halt() })
	require.ErrorContains(t, <-wwn.FirstFrame(), "unplugged")
	require.ErrorContains(t, wwn.Teach(t.Context(), "square", square), "camera is not working")
	await(t, "the news", isBlind.Load)
	c.isBroken.Store(false)
	await(t, "a frame", func() bool { return !isBlind.Load() })
	require.NoError(t, wwn.Teach(t.Context(), "square", square))

	c.isHung.Store(true)
	defer c.isHung.Store(false)
	await(t, "the hang to be noticed", isBlind.Load)
	require.NoError(t, wwn.Halt())
}

func TestMisuseIsAnError(t *testing.T) {
	feed := sensors.FromPictures(&camera{})
	for _, o := range []driver.Options{{}, {Camera: feed, Calibration: gaze.Calibration{Across: 900}}, {Camera: feed, File: t.TempDir()}} {
		_, err := driver.New(o)
		require.Error(t, err)
	}
	for _, reach := range []scene.Pose{{Pan: -1}, {Tilt: 91}, {Pan: scene.Degrees(math.NaN())}} {
		_, err := effectors.FromAngles(&head{}, reach)
		require.Error(t, err)
	}
	wwn, err := driver.New(driver.Options{Camera: feed})
	require.NoError(t, err)
	require.ErrorContains(t, wwn.Teach(t.Context(), "square", square), "not running")
	require.Error(t, wwn.On("Seen", func(any) {}))
	require.NoError(t, wwn.Start())
	require.Error(t, wwn.Start())
	require.NoError(t, errors.Join(wwn.Halt(), wwn.Halt()))
}
