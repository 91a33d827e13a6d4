package link

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"wwn/scene"
	"wwn/teacher/protocol"
)

// The least time between two of a kind.
const (
	previewGap   = 55 * time.Millisecond // so that a 30-a-second camera shows every other frame
	attentionGap = 190 * time.Millisecond
	snapshotGap  = 2 * time.Second
)

// lease is held for a while after each renewal.
type lease struct{ renewed atomic.Pointer[time.Time] }

func (l *lease) renew() { l.renewed.Store(new(time.Now())) }

func (l *lease) held() bool {
	at := l.renewed.Load()
	return at != nil && time.Since(*at) < protocol.WatchLease
}

// pace is when something was last done.
type pace struct{ last time.Time }

// due reports whether it is time to do it again, and if so takes it as done.
func (p *pace) due(gap time.Duration) bool {
	if time.Since(p.last) < gap {
		return false
	}
	p.last = time.Now()
	return true
}

// previews passes one frame at a time to the encoder. A frame that comes while it is busy is skipped.
type previews struct{ idle, full chan *preview }

type preview struct {
	topic string
	frame scene.Frame
	sight protocol.Sight
}

func newPreviews() previews {
	p := previews{make(chan *preview, 1), make(chan *preview, 1)}
	p.idle <- &preview{}
	return p
}

func (p previews) offer(topic string, last *pace, gap time.Duration, f *scene.Frame, sight protocol.Sight) {
	if len(p.idle) > 0 && last.due(gap) {
		next := <-p.idle
		next.frame.Copy(f)
		next.topic, next.sight = topic, sight
		p.full <- next
	}
}

func (l *Link) encode(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case p := <-l.previews.full:
			picture, err := protocol.EncodePreview(&p.frame, protocol.Caption{Boot: l.Boot, Sight: p.sight})
			if err != nil {
				slog.Error("a preview could not be encoded", "cause", err)
			} else {
				l.noteOversized(l.publish(l.ID.Topic(p.topic), 0, false, picture))
			}
			l.previews.idle <- p
		}
	}
}

// noteOversized puts it in the state when the broker starts or stops refusing previews.
func (l *Link) noteOversized(err error) {
	if (err != nil) == (l.oversized.Load() != nil) {
		return
	}
	if err != nil {
		l.oversized.Store(&err)
	} else {
		l.oversized.Store(nil)
	}
	offer(l.changed, struct{}{})
}

// show publishes a frame if someone is watching. It keeps no hold on f.
func (l *Link) show(f *scene.Frame, sight protocol.Sight) {
	if l.Snapshots { // first, since it is the rarer
		l.previews.offer(protocol.TopicSnapshot, &l.snapped, snapshotGap, f, sight)
	}
	if l.watched.held() {
		l.previews.offer(protocol.TopicFrame, &l.previewed, previewGap, f, sight)
	}
}

// attend publishes what inspect returns, if someone is looking and it is time to.
func (l *Link) attend(inspect func() (protocol.Attention, error)) {
	if !l.inspected.held() || !l.attended.due(attentionGap) {
		return
	}
	if attention, err := inspect(); err == nil { // It fails only while there is no frame.
		offer(l.letters, letter{protocol.TopicAttention, attention})
	}
}
