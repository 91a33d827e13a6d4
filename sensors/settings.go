package sensors

import (
	"net/url"
	"strconv"
	"strings"
	"time"

	"wwn/scene"
)

// Settings describe a camera.
type Settings struct {
	Source Source `toml:"source" validate:"required"`
	// Width and Height are asked of a USB camera, in pixels. Files and streams keep their own.
	Width  int `toml:"width" validate:"min=64,max=4096"`
	Height int `toml:"height" validate:"min=64,max=4096"`
	// FieldOfView is the angle across the picture.
	FieldOfView scene.Degrees `toml:"field_of_view" validate:"min=5,max=160"`
	// Latency is the seconds from the light's arrival to the frame's.
	Latency float64 `toml:"latency" validate:"min=0,max=1"`
}

// Defaults returns the settings of a common webcam.
func Defaults() Settings {
	return Settings{Source: "0", Width: 640, Height: 480, FieldOfView: 62, Latency: 0.1}
}

// Delay returns Latency as a duration.
func (s Settings) Delay() time.Duration { return time.Duration(s.Latency * float64(time.Second)) }

// Source is a USB camera's number or device, a stream's URL, or a video file.
type Source string

// Simulated is the source that stands for the simulated room.
const Simulated Source = "sim"

// IsDevice reports whether the source is a camera on this machine.
func (s Source) IsDevice() bool {
	_, err := strconv.ParseUint(string(s), 10, 8)
	return err == nil || strings.HasPrefix(string(s), "/dev/video") || strings.HasPrefix(string(s), "/dev/v4l/")
}

// IsStream reports whether the source is on the network.
func (s Source) IsStream() bool { return strings.Contains(string(s), "://") }

// IsFile reports whether the source is a recording.
func (s Source) IsFile() bool { return !s.IsDevice() && !s.IsStream() }

// String returns the source without the parts of a URL that can hold a password.
func (s Source) String() string {
	if !s.IsStream() {
		return string(s)
	}
	u, err := url.Parse(string(s))
	if err != nil || u.User == nil && strings.Contains(string(s), "@") { // a password with # or / in it passes for the host
		return "the stream"
	}
	return u.Scheme + "://" + u.Host
}
