package link

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"wwn/teacher/protocol"
)

// deliver sends a brain file in parts if a transfer is named, and otherwise whole. It returns when that is done.
func (l *Link) deliver(ctx context.Context, transfer string, file protocol.File) error {
	switch {
	case transfer != "":
		return l.deliverParts(ctx, transfer, file)
	case file.Size() > protocol.LargestUpload:
		return errors.New("the brain is over 64 MB, which is too large for one message: download it on the page, or in parts")
	case l.Stream != nil:
		return l.Stream(ctx, l.ID.Topic(protocol.TopicBrain), file, file.Size())
	}
	whole := bytes.NewBuffer(make([]byte, 0, file.Size()))
	if _, err := file.WriteTo(whole); err != nil {
		return err
	}
	if err := l.publish(l.ID.Topic(protocol.TopicBrain), 1, false, whole.Bytes()); err != nil {
		return fmt.Errorf("%w: download the brain on the page, or in parts", err)
	}
	return nil
}

func (l *Link) deliverParts(ctx context.Context, transfer string, file protocol.File) error {
	w := &partWriter{
		link:     l,
		ctx:      ctx,
		next:     protocol.Part{Transfer: transfer, Size: file.Size()},
		progress: make(chan struct{}, 1),
	}
	if _, taken := l.downloads.LoadOrStore(transfer, w); taken {
		return errors.New("a download with that transfer is under way")
	}
	defer l.downloads.Delete(transfer)
	buffered := bufio.NewWriterSize(w, protocol.PartSize)
	if _, err := file.WriteTo(buffered); err != nil {
		return err
	}
	return buffered.Flush()
}

// acknowledge notes how many bytes of a download have arrived.
func (l *Link) acknowledge(transfer string, received int64) {
	if found, ok := l.downloads.Load(transfer); ok {
		w := found.(*partWriter)
		w.received.Store(received)
		trySend(w.progress, struct{}{})
	}
}

// partWriter publishes what is written to it as parts, no faster than they are acknowledged.
type partWriter struct {
	link     *Link
	ctx      context.Context
	next     protocol.Part
	received atomic.Int64
	progress chan struct{}
}

// Write implements [io.Writer].
func (w *partWriter) Write(data []byte) (written int, err error) {
	for chunk := range slices.Chunk(data, protocol.PartSize) {
		w.next.Bytes = chunk
		if err := w.awaitRoom(); err != nil {
			return written, err
		}
		payload, _ := w.next.Payload() // A part's header has only text and numbers, so encoding it cannot fail.
		if err := w.link.publish(w.link.ID.Topic(protocol.TopicPart), 0, false, payload); err != nil {
			return written, err
		}
		written += len(w.next.Bytes)
		w.next.Offset += int64(len(w.next.Bytes))
	}
	return written, nil
}

func (w *partWriter) awaitRoom() error {
	for w.next.Offset-w.received.Load() >= protocol.PartsAhead*protocol.PartSize {
		select {
		case <-w.progress:
		case <-w.ctx.Done():
			return context.Cause(w.ctx)
		case <-time.After(transferTimeout):
			return errors.New("the download was given up, since its parts were not acknowledged")
		}
	}
	return nil
}
