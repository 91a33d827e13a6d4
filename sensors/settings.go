package sensors

import (
	"cmp"
	"net/url"
	"strconv"
	"strings"
)

// Settings describe a camera.
type Settings struct {
	Source Source `toml:"source" validate:"required"`
	// Width, Height and Rate are asked of a camera on this machine. Files and streams
	// keep their own. With a Height of 0 the picture has the shape of the sensor.
	Width  int     `toml:"width" validate:"min=64,max=4096"`
	Height int     `toml:"height" validate:"omitempty,min=64,max=4096"`
	Rate   float64 `toml:"rate" validate:"min=5,max=120"`
	Mounting
}

// Defaults returns settings that find a camera by themselves.
func Defaults() Settings { return Settings{Source: Auto, Width: 640, Rate: 30} }

// Size returns the pixels to ask of a camera whose sensor's shape is not known.
func (s Settings) Size() (width, height int) { return s.Width, cmp.Or(s.Height, s.Width*3/4&^1) }

// Source is a camera on this machine, a stream's URL, or a video file.
type Source string

// The sources that are words.
const (
	Auto      Source = "auto"   // the ribbon camera if there is one, or else the first on USB
	Ribbon    Source = "ribbon" // "ribbon:1" is the second
	Simulated Source = "sim"    // the simulated room; "sim:FILE" plays a video on its wall
)

// After returns what follows a word and its colon, and whether the source begins so or is that word alone.
func (s Source) After(word Source) (rest string, is bool) {
	first, rest, _ := strings.Cut(string(s), ":")
	return rest, Source(first) == word
}

// Is reports whether the source is a word, with or without more after a colon.
func (s Source) Is(word Source) bool {
	_, is := s.After(word)
	return is
}

// IsDevice reports whether the source is a camera on this machine.
func (s Source) IsDevice() bool {
	_, err := strconv.ParseUint(string(s), 10, 8)
	return err == nil || s == Auto || s.Is(Ribbon) || strings.HasPrefix(string(s), "/dev/video") || strings.HasPrefix(string(s), "/dev/v4l/")
}

// IsStream reports whether the source is on the network.
func (s Source) IsStream() bool { return strings.Contains(string(s), "://") }

// IsFile reports whether the source is a recording.
func (s Source) IsFile() bool { return !s.IsDevice() && !s.IsStream() && !s.Is(Simulated) }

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
