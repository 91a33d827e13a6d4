package sensors

import (
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"wwn/scene"
)

// clip writes three frames at ten a second, each as bright as its number.
func clip(t *testing.T, path string) {
	recording, err := Record(t.Context(), path, 10)
	require.NoError(t, err)
	var f scene.Frame
	f.Resize(16, 16)
	for n := range 3 {
		f.Y[0] = byte(n)
		require.NoError(t, recording.Write(&f))
	}
	require.NoError(t, recording.Close())
}

func startCamera(t *testing.T, path string) *Camera {
	c := NewCamera(NewFeed(Settings{Source: NewSource(path)}))
	require.NoError(t, c.Start())
	t.Cleanup(func() { require.NoError(t, c.Halt()) })
	return c
}

func TestAFilePlaysInALoopAtItsOwnRate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "clip.Y4M")
		clip(t, path)
		c, began, f := startCamera(t, path), time.Now(), &scene.Frame{}
		for n := range int64(8) {
			<-c.Ready()
			f, _ = c.Take(f)
			require.Equal(t, []any{n, byte(n % 3), time.Duration(n) * 100 * time.Millisecond}, []any{f.Number, f.Y[0], f.Taken})
			require.Equal(t, f.Taken, time.Since(began))
		}
	})
}

func TestASlowReaderGetsTheNewestFrame(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "clip.y4m")
		clip(t, path)
		c := startCamera(t, path)
		time.Sleep(1050 * time.Millisecond)
		f, _ := c.Take(&scene.Frame{})
		require.EqualValues(t, 10, f.Number)
		f, err := c.Take(f)
		require.Nil(t, f, "the same frame twice")
		require.NoError(t, err)
	})
}

func TestASourceThatFailsIsOpenedAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "clip.y4m")
		require.NoError(t, os.WriteFile(path, []byte("YUV4MPEG2 W16 H16\n"), 0o600))
		c := startCamera(t, path)
		<-c.Ready()
		_, err := c.Take(&scene.Frame{})
		require.ErrorContains(t, err, "gives no more frames")
		clip(t, path)
		<-c.Ready()
		f, err := c.Take(&scene.Frame{})
		require.NoError(t, err)
		require.Zero(t, f.Number)
	})
}

func TestASourceIsShownWithoutItsSecrets(t *testing.T) {
	require.Equal(t, "rtsp://cam:554", NewSource("rtsp://me:secret@cam:554/live?token=secret").String())
	require.Equal(t, "rtsp://cam", NewSource("rtsp://me:123#4@cam").String())
	require.True(t, NewSource("2").IsDevice() && NewSource("/dev/video1").IsDevice() && NewSource("2.mp4").IsFile())
}
