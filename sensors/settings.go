package sensors

import "cmp"

// Settings describe a camera.
type Settings struct {
	Source Source `toml:"source" validate:"checked"`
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
func (s Settings) Size() (width, height int) {
	usualHeight := (s.Width * 3 / 4) &^ 1 // The usual shape is 4:3, rounded down to an even height.
	return s.Width, cmp.Or(s.Height, usualHeight)
}
