package sim

import (
	"time"

	"wwn/scene"
	"wwn/sensors"
)

// Rate is the frames a second of the usual hardware.
const Rate = 30

// usualExposure is what a Camera Module 2 takes in a room of about 200 lux, when it is asked for short exposures.
const usualExposure = 20 * time.Millisecond

// Hardware is what a rig is made of. The robot is not told any of it.
type Hardware struct {
	Width, Height int
	Rate          int // Rate is in frames a second.
	FieldOfView   scene.Degrees
	// Latency is from the middle of an exposure to the frame's arrival, give or take Jitter.
	Latency, Jitter time.Duration
	// Exposure is the time over which movement blurs. A fast camera cuts it to the time between frames.
	Exposure time.Duration
	sensors.Mounting

	Swapped bool    // Swapped puts the pan servo on channel 1, and the tilt servo on 0.
	Dead    [2]bool // Dead says whether the pan servo and the tilt servo ignore every command.
	// Droop is how far the tilt has sagged before it is first powered.
	Droop scene.Degrees
}

// Usual returns a common camera on hobby servos, with a picture of the given size.
func Usual(width, height int) Hardware {
	return Hardware{
		Width: width, Height: height, Rate: Rate, FieldOfView: 62,
		Latency: 100 * time.Millisecond, Jitter: 15 * time.Millisecond, Exposure: usualExposure,
	}
}

// TimeOf returns when a frame is exposed.
func (h Hardware) TimeOf(frame int64) time.Duration {
	return time.Duration(frame) * time.Second / time.Duration(h.Rate)
}

// TimeOf returns when the usual hardware exposes a frame.
func TimeOf(frame int64) time.Duration { return Hardware{Rate: Rate}.TimeOf(frame) }

// view returns an instant's view through the lens.
func (h Hardware) view(pose scene.Pose, at time.Duration) view {
	aspect := float64(h.Width) / float64(h.Height)
	return view{lens: scene.NewLens(h.FieldOfView, aspect), width: h.Width, height: h.Height, pose: pose, at: at}
}

// mounted returns where a box of the upright view is in the camera's picture.
func (h Hardware) mounted(b scene.Box) scene.Box {
	if h.UpsideDown {
		b.Y = 1 - b.Y - b.H
	}
	if h.UpsideDown != h.Mirrored {
		b.X = 1 - b.X - b.W
	}
	return b
}
