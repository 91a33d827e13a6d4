package sensors

import (
	"context"
	"fmt"
	"image"
	"time"

	"wwn/scene"
)

// PictureSource is a camera of your own.
type PictureSource interface {
	// Picture waits for the next picture, and should give up when the context ends. The picture need last only until the next call.
	// After an error it is called again in a second. It is never called twice at once.
	Picture(ctx context.Context) (image.Image, error)
}

// FromPictures returns the feed of a camera of your own. It numbers the pictures, and times them as they arrive.
// A camera that gives nothing for two seconds counts as having failed, until it does.
func FromPictures(source PictureSource) Feed { return &pictureFeed{source: source, born: time.Now()} }

type pictureFeed struct {
	source  PictureSource
	born    time.Time
	beat    Metronome
	next    int64
	awaited chan arrival // This gets the outcome of the call that is under way, and is nil if none is.
}

// arrival is the outcome of one call for a picture.
type arrival struct {
	picture image.Image
	at      time.Duration
	err     error
}

func (p *pictureFeed) Read(ctx context.Context, f *scene.Frame) error {
	got := p.await(ctx)
	if got.err != nil {
		return got.err
	}
	if err := f.Set(got.picture); err != nil {
		return err
	}
	f.Number, f.Taken = p.next, p.beat.Even(got.at)
	p.next++
	return nil
}

// await waits for a picture on another goroutine, so that a camera which hangs can be reported and left behind.
func (p *pictureFeed) await(ctx context.Context) arrival {
	if p.source == nil {
		return arrival{err: fmt.Errorf("there is no camera, so it %w", errNoFrame)}
	}
	if p.awaited == nil {
		awaited := make(chan arrival, 1)
		p.awaited = awaited
		go func() {
			picture, err := p.source.Picture(ctx)
			awaited <- arrival{picture, p.Now(), err}
		}()
	}
	patience := deviceTimeout
	if p.next == 0 {
		patience = OpenWithin
	}
	select {
	case got := <-p.awaited:
		p.awaited = nil
		return got
	case <-time.After(patience):
		return arrival{err: fmt.Errorf("it %w for %v", errNoFrame, patience)}
	case <-ctx.Done():
		return arrival{err: ctx.Err()}
	}
}

func (p *pictureFeed) Now() time.Duration { return time.Since(p.born) }

func (p *pictureFeed) Source() Source { return NewSource("own camera") }

func (p *pictureFeed) Close() error { return nil }
