package sim

import (
	"context"
	"time"

	"wwn/scene"
	"wwn/sensors"
)

// screenAcross is the angle that a film covers. It is more than the camera sees, so that the head has somewhere to turn.
const screenAcross scene.Degrees = 84

// Cinema is a room whose wall is a flat screen, on which a video plays in a loop.
type Cinema struct {
	Room
	film
}

// film is a wall that plays a video. Beyond the screen, its edges go on for ever.
type film struct {
	scene.Frame
	lens   scene.Lens
	open   func() (*sensors.Video, error)
	video  *sensors.Video
	frames int64 // read so far, over all passes
}

// NewCinema returns a room with no things in it, and a video file on its wall.
func NewCinema(ctx context.Context, file sensors.Source) (*Cinema, error) {
	c := &Cinema{}
	c.wall, c.open = &c.film, func() (*sensors.Video, error) {
		s := sensors.Defaults()
		s.Source = file
		return sensors.Open(ctx, s)
	}
	if err := c.rewind(); err != nil {
		return nil, err
	}
	c.lens = scene.NewLens(screenAcross, c.Aspect())
	return c, nil
}

// Bearing returns the direction of a point of the video.
func (c *Cinema) Bearing(p scene.Point) scene.Pose { return c.lens.Bearing(scene.Pose{}, p) }

// Close closes the video.
func (c *Cinema) Close() error { return c.video.Close() }

func (f *film) rewind() error {
	video, err := f.open()
	if err != nil {
		return err
	}
	if f.video != nil {
		_ = f.video.Close() // it has given all that it had
	}
	f.video = video
	f.frames++
	return video.Read(&f.Frame)
}

func (f *film) update(at time.Duration) (err error) {
	for err == nil && f.video.Time(f.frames) <= at+f.video.Time(1)/2 {
		if f.video.Read(&f.Frame) != nil {
			err = f.rewind()
		} else {
			f.frames++
		}
	}
	return err
}

func (f *film) picture() *scene.Frame { return &f.Frame }

func (f *film) pixel(bearing scene.Pose) (x, y float64) {
	p := f.lens.Project(scene.Pose{}, bearing)
	return p.X * float64(f.Width()), p.Y * float64(f.Height())
}
