package sim

import (
	"context"
	"time"

	"wwn/scene"
	"wwn/sensors"
)

// screenAngle is the angle across the screen. It is more than the camera sees, so that the head has somewhere to turn.
const screenAngle scene.Degrees = 84

// VideoScreen is a room whose wall is a flat screen, on which a video plays in a loop.
type VideoScreen struct {
	Room
	videoWall
}

// videoWall is a wall that plays a video. Beyond the screen, the video's edges go on for ever.
type videoWall struct {
	scene.Frame
	lens  scene.Lens
	open  func() (*sensors.Video, error)
	video *sensors.Video
	// framesRead counts the frames over all passes through the video.
	framesRead int64
}

// NewVideoScreen returns a room with no things in it, and a video file on its wall.
func NewVideoScreen(ctx context.Context, file sensors.Source) (*VideoScreen, error) {
	screen := &VideoScreen{}
	screen.wall = &screen.videoWall
	screen.open = func() (*sensors.Video, error) {
		settings := sensors.Defaults()
		settings.Source = file
		return sensors.Open(ctx, settings)
	}
	if err := screen.rewind(); err != nil {
		return nil, err
	}
	screen.lens = scene.NewLens(screenAngle, screen.Aspect())
	return screen, nil
}

// Bearing returns the direction of a point of the video.
func (s *VideoScreen) Bearing(p scene.Point) scene.Pose { return s.lens.Bearing(scene.Pose{}, p) }

// Close closes the video.
func (s *VideoScreen) Close() error { return s.video.Close() }

// rewind opens the video afresh and reads its first frame.
func (w *videoWall) rewind() error {
	video, err := w.open()
	if err != nil {
		return err
	}
	if w.video != nil {
		_ = w.video.Close() // The old video has given all its frames, so an error here loses nothing.
	}
	w.video = video
	w.framesRead++
	return video.Read(&w.Frame)
}

// update reads on to the video's frame that is nearest to the given time.
func (w *videoWall) update(at time.Duration) error {
	for w.video.Time(w.framesRead) <= at+w.video.Time(1)/2 {
		if err := w.readNext(); err != nil {
			return err
		}
	}
	return nil
}

// readNext reads the next frame, or the first one again if no more can be read.
func (w *videoWall) readNext() error {
	if err := w.video.Read(&w.Frame); err != nil {
		return w.rewind()
	}
	w.framesRead++
	return nil
}

func (w *videoWall) picture() *scene.Frame { return &w.Frame }

func (w *videoWall) pixel(bearing scene.Pose) (x, y float64) {
	point := w.lens.Project(scene.Pose{}, bearing)
	return point.X * float64(w.Width()), point.Y * float64(w.Height())
}
