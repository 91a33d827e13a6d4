package sensors

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"wwn/scene"
)

// standIn puts a stand-in for rpicam-vid alone on the path, and returns the files of its fate and its arguments.
func standIn(t *testing.T) (fate, args string) {
	folder := t.TempDir()
	out, err := exec.Command("go", "build", "-o", folder, "../internal/measure/standin/rpicam-vid").CombinedOutput()
	require.NoError(t, err, "%s", out)
	fate, args = filepath.Join(folder, "fate"), filepath.Join(folder, "args")
	t.Setenv("PATH", folder)
	t.Setenv("STANDIN_FATE", fate)
	t.Setenv("STANDIN_ARGS", args)
	usual := usbCameras
	usbCameras = filepath.Join(folder, filepath.Base(usual))
	t.Cleanup(func() { usbCameras = usual })
	return fate, args
}

func requireWhole(t *testing.T, f *scene.Frame) {
	t.Helper()
	for i, v := range f.Y {
		if v != byte(255*(i%f.Width())/f.Width()) {
			require.Failf(t, "the picture is sheared", "at pixel %d of %v", i, f.Rect)
		}
	}
	require.Equal(t, []byte{100, 100, 200, 200}, []byte{f.Cb[0], f.Cb[len(f.Cb)-1], f.Cr[0], f.Cr[len(f.Cr)-1]})
}

func TestARibbonCameraGivesItsWholeViewAtAnySize(t *testing.T) {
	_, args := standIn(t)
	for _, c := range []struct {
		s             Settings
		width, height int
		asked         string
	}{
		{Defaults(), 640, 480, "--mode 1640:1232"},
		{Settings{Source: NewSource("ribbon:1"), Width: 640, Rate: 30}, 640, 360, "--camera 2 .*--mode 2304:1296"},
		{Settings{Source: Ribbon, Width: 320, Height: 240, Rate: 60}, 384, 288, "--mode 640:480 .*--framerate 60"},
		{Settings{Source: Ribbon, Width: 800, Height: 600, Rate: 15}, 896, 672, "--mode 1640:1232"},
		{Settings{Source: Ribbon, Width: 1920, Height: 1080, Rate: 30}, 1920, 1080, "--camera 0"},
	} {
		for _, pad := range []string{"64", "128"} {
			t.Setenv("STANDIN_PAD", pad)
			feed, f := NewFeed(c.s), &scene.Frame{}
			for range 3 {
				require.NoError(t, feed.Read(t.Context(), f))
				require.Equal(t, []int{c.width, c.height}, []int{f.Width(), f.Height()})
				requireWhole(t, f)
			}
			require.True(t, feed.Source().Is(Ribbon))
			require.NoError(t, feed.Close())
			asked, _ := os.ReadFile(args)
			require.Regexp(t, c.asked, string(asked))
			require.Contains(t, string(asked), "--exposure short")
		}
	}
}

func TestARibbonCameraThatStallsOrDiesIsOpenedAgain(t *testing.T) {
	fate, _ := standIn(t)
	for what, cause := range map[string]string{"stall": "ribbon gave no frame for 2s", "die": "ribbon: Camera frontend has timed out"} {
		require.NoError(t, os.WriteFile(fate, []byte(what), 0o600))
		feed, f := NewFeed(Defaults()), &scene.Frame{}
		var err error
		for err == nil {
			err = feed.Read(t.Context(), f)
		}
		require.EqualError(t, err, cause+"; "+silentRibbon)
		require.NoError(t, os.WriteFile(fate, []byte("absent"), 0o600))
		require.ErrorContains(t, feed.Read(t.Context(), f), "none found")
		require.NoError(t, os.Remove(fate))
		require.NoError(t, feed.Read(t.Context(), f))
		require.EqualValues(t, 5, f.Number)
		requireWhole(t, f)
		require.NoError(t, feed.Close())
	}
}

func TestWithoutARibbonCameraAUSBOneIsFound(t *testing.T) {
	fate, _ := standIn(t)
	require.NoError(t, os.WriteFile(fate, []byte("absent"), 0o600))
	picture := filepath.Join(filepath.Dir(fate), "usb-Webcam-video-index0")
	for _, node := range []string{picture, filepath.Join(filepath.Dir(fate), "usb-Another-video-index1")} {
		require.NoError(t, os.WriteFile(node, nil, 0o600))
	}
	found, err := findCamera(t.Context())
	require.NoError(t, err)
	require.Equal(t, NewSource(picture), found)
	_, err = Open(t.Context(), Settings{Source: Ribbon})
	require.ErrorContains(t, err, "ribbon is seated")
	t.Setenv("PATH", "")
	_, err = Open(t.Context(), Settings{Source: Ribbon})
	require.ErrorContains(t, err, "apt install")
}
