package sensors_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"wwn/scene"
	"wwn/sensors"
)

// This example reads each frame of a video file. A camera or a stream is opened in the same way.
func Example() {
	folder, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Panic(err)
	}
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "clip.y4m")
	blackFrame := "FRAME\n" + strings.Repeat("\x00", 32*16)
	clip := "YUV4MPEG2 W32 H16 F10:1 Cmono\n" + blackFrame + blackFrame
	if err := os.WriteFile(path, []byte(clip), 0o600); err != nil {
		log.Panic(err)
	}

	video, err := sensors.Open(context.Background(), sensors.Settings{Source: sensors.NewSource(path)})
	if err != nil {
		log.Panic(err)
	}
	defer video.Close()
	var frame scene.Frame
	for video.Read(&frame) == nil {
		fmt.Printf("frame %d is %d x %d, at %v\n", frame.Number, frame.Width(), frame.Height(), frame.Taken)
	}
	// Output:
	// frame 0 is 32 x 16, at 0s
	// frame 1 is 32 x 16, at 100ms
}
