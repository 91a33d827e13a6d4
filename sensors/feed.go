package sensors

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"wwn/scene"
)

// How long a source may give nothing before it is closed and opened again.
const (
	OpenWithin   = 15 * time.Second // for the first frame
	frameWithin  = 2 * time.Second  // for a camera on this machine
	streamWithin = 5 * time.Second
)

var errNoFrame = errors.New("gave no frame")

// videoFeed reads a source for ever: it opens it again whenever it ends or fails.
type videoFeed struct {
	settings Settings
	video    *Video
	abort    context.CancelFunc // kills the video's helper

	born   time.Time
	beat   Metronome
	opened atomic.Value // the Source
	next   int64
	due    time.Duration // of a file's next frame
}

// NewFeed returns the feed of a source. A file plays in a loop at its own rate.
func NewFeed(s Settings) Feed { return &videoFeed{settings: s, born: time.Now()} }

func (v *videoFeed) Now() time.Duration { return time.Since(v.born) }

func (v *videoFeed) Source() Source {
	opened, _ := v.opened.Load().(Source)
	return cmp.Or(opened, v.settings.Source)
}

func (v *videoFeed) Read(ctx context.Context, f *scene.Frame) error {
	looping := v.video != nil && v.settings.Source.IsFile()
	err := v.read(ctx, f)
	if looping && err != nil && ctx.Err() == nil { // A file plays as far as it can, and then starts again.
		err = v.read(ctx, f)
	}
	if errors.Is(err, io.EOF) {
		return fmt.Errorf("%s gives no more frames", v.Source())
	} else if err != nil {
		return err
	}
	f.Number, v.next = v.next, v.next+1
	now := v.Now()
	if !v.settings.Source.IsFile() {
		f.Taken = v.beat.Even(now)
		return nil
	}
	period := v.video.Time(1)
	if now > v.due+period { // carry on from here, and do not rush to catch up
		v.due = now
	}
	f.Taken, v.due = v.due, v.due+period
	return Sleep(ctx, f.Taken-now)
}

// read returns the source's next frame, opening it first if need be, and closing it on any error.
func (v *videoFeed) read(ctx context.Context, f *scene.Frame) (err error) {
	patience := streamWithin
	if v.video == nil {
		ctx, v.abort = context.WithCancel(ctx)
		patience = OpenWithin
	} else if v.settings.Source.IsDevice() {
		patience = frameWithin
	}
	watchdog := time.AfterFunc(patience, v.abort)
	if v.video == nil {
		if v.video, err = Open(ctx, v.settings); err == nil {
			v.opened.Store(v.video.Source)
		}
	}
	if err == nil {
		err = v.video.Read(f)
	}
	if !watchdog.Stop() {
		err = fmt.Errorf("%s %w for %v", v.Source(), errNoFrame, patience)
	}
	if err == nil {
		return nil
	}
	if v.video != nil && v.video.Source.Is(Ribbon) {
		err = adviseOnRibbon(err)
	}
	_ = v.Close() // The read's error says more.
	return err
}

func (v *videoFeed) Close() (err error) {
	if v.video != nil {
		err, v.video = v.video.Close(), nil
	}
	if v.abort != nil {
		v.abort()
	}
	return err
}
