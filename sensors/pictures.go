package sensors

import (
	"context"
	"image"
	"time"

	"wwn/scene"
)

// PictureSource is a camera of your own.
type PictureSource interface {
	// Picture waits for the next picture, and gives up when the context ends. The picture need last only until the next call.
	// After an error it is called again in a second.
	Picture(ctx context.Context) (image.Image, error)
}

// FromPictures returns the feed of a camera of your own. It numbers the pictures, and times them as they arrive.
func FromPictures(source PictureSource) Feed { return &pictureFeed{source: source, born: time.Now()} }

type pictureFeed struct {
	source PictureSource
	born   time.Time
	beat   Metronome
	next   int64
}

func (p *pictureFeed) Read(ctx context.Context, f *scene.Frame) error {
	if p.source == nil {
		return errNoFrame
	}
	picture, err := p.source.Picture(ctx)
	if err != nil {
		return err
	}
	arrived := p.Now()
	if err := f.Set(picture); err != nil {
		return err
	}
	f.Number, f.Taken = p.next, p.beat.Even(arrived)
	p.next++
	return nil
}

func (p *pictureFeed) Now() time.Duration { return time.Since(p.born) }

func (p *pictureFeed) Source() Source { return NewSource("own camera") }

func (p *pictureFeed) Close() error { return nil }
