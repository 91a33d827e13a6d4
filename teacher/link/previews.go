package link

import (
	"context"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"

	"wwn/scene"
	"wwn/teacher/protocol"
)

// previewGap is a little under a fifteenth of a second, so that a 30-a-second camera shows every other frame.
const previewGap = 60 * time.Millisecond

// previews passes one frame at a time to the encoder. A frame that comes while it is busy is skipped.
type previews struct {
	watched    *atomic.Pointer[time.Time] // when the lease was last renewed
	idle, full chan *preview
	last       time.Duration
}

type preview struct {
	frame scene.Frame
	sight protocol.Sight
}

func newPreviews() previews {
	p := previews{&atomic.Pointer[time.Time]{}, make(chan *preview, 1), make(chan *preview, 1), -previewGap}
	p.idle <- &preview{}
	return p
}

func (l *Link) watch() error {
	if !l.pictures {
		return errors.New("pictures are not sent to this broker: the owner can allow it with --share-pictures")
	}
	l.previews.watched.Store(new(time.Now()))
	return nil
}

func (p *previews) offer(f *scene.Frame, sight protocol.Sight) {
	if at := p.watched.Load(); at == nil || time.Since(*at) > protocol.WatchLease || (f.Taken-p.last).Abs() < previewGap {
		return
	}
	select {
	case next := <-p.idle:
		next.frame.Copy(f)
		next.sight, p.last = sight, f.Taken
		p.full <- next
	default:
	}
}

func (l *Link) encode(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case p := <-l.previews.full:
			picture, err := protocol.EncodePreview(&p.frame, protocol.Caption{Boot: l.boot, Sight: p.sight})
			if err != nil {
				slog.Error("a preview could not be encoded", "cause", err)
			} else {
				l.client.Publish(l.id.Topic(protocol.TopicFrame), 0, false, picture).WaitTimeout(time.Second)
			}
			l.previews.idle <- p
		}
	}
}
