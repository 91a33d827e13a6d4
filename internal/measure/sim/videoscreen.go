package sim

import (
	"context"
	"errors"
	"image"
	"time"

	"wwn/scene"
	"wwn/sensors"
)

// screenAngle is the angle across the screen. It is more than the camera sees, so that the head has somewhere to turn.
const screenAngle scene.Degrees = 84

// VideoScreen is a room whose wall is a flat screen, on which a video plays in a loop.
type VideoScreen struct {
	Room
	screen *videoWall
}

// videoWall is a [Room]'s wall that plays a video. The renderer repeats the video's edge pixels beyond the screen.
type videoWall struct {
	frame scene.Frame // This is the video's frame that shows now.
	lens  scene.Lens  // This maps between directions and points of the video.
	open  func() (*sensors.Video, error)
	video *sensors.Video
	// framesRead counts the frames over all passes through the video, and so is also the number of the next.
	framesRead int64
}

// NewVideoScreen returns a room with no simulated things in it, and a video file on its wall.
func NewVideoScreen(ctx context.Context, file sensors.Source) (*VideoScreen, error) {
	settings := sensors.Defaults()
	settings.Source = file
	screen := &videoWall{open: func() (*sensors.Video, error) { return sensors.Open(ctx, settings) }}
	if err := screen.startPass(); err != nil {
		return nil, err
	}
	screen.lens = scene.NewLens(screenAngle, screen.frame.Aspect())
	return &VideoScreen{wall: screen, screen: screen}, nil
}

// straightAhead is the pan and tilt of the screen's middle.
var straightAhead scene.Pose

// Bearing returns the pan and tilt at which a point of the video lies. The point is in fractions of the video's frame.
func (s *VideoScreen) Bearing(p scene.Point) scene.Pose {
	return s.screen.lens.Bearing(straightAhead, p)
}

// Size returns the width and height of the video, in pixels.
func (s *VideoScreen) Size() image.Point { return s.screen.frame.Rect.Max }

// Close closes the video.
func (s *VideoScreen) Close() error { return s.screen.video.Close() }

// startPass opens the video at its beginning, and reads its first frame.
func (w *videoWall) startPass() error {
	video, err := w.open()
	if err != nil {
		return err
	}
	if err := video.Read(&w.frame); err != nil {
		return errors.Join(err, video.Close())
	}
	if w.video != nil {
		_ = w.video.Close() // The last pass has ended, at the video's end or at damage, so this error is no news.
	}
	w.video = video
	w.framesRead++
	return nil
}

// update implements the wall. It reads on to the video's frame that is nearest to the given time.
func (w *videoWall) update(at time.Duration) error {
	halfFrame := w.video.Time(1) / 2
	nextFrameAt := func() time.Duration { return w.video.Time(w.framesRead) }
	for nextFrameAt() <= at+halfFrame {
		if err := w.readNext(); err != nil {
			return err
		}
	}
	return nil
}

// readNext reads the next frame, or the first one again if no more can be read.
func (w *videoWall) readNext() error {
	if err := w.video.Read(&w.frame); err != nil {
		return w.startPass()
	}
	w.framesRead++
	return nil
}

// picture implements the wall. It returns what the wall shows now.
func (w *videoWall) picture() *scene.Frame { return &w.frame }

// pixel implements the wall. It returns the coordinates in that picture of what lies in a direction.
func (w *videoWall) pixel(bearing scene.Pose) (x, y float64) {
	point := w.lens.Project(straightAhead, bearing)
	return point.X * float64(w.frame.Width()), point.Y * float64(w.frame.Height())
}
