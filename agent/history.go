package agent

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"wwn/scene"
	"wwn/teacher/protocol"
)

const (
	// KeepFrames is how long a live robot keeps a frame that nobody has pinned.
	KeepFrames = 2 * time.Second
	mostPixels = 128 << 20 // in kept frames at their full size; only cameras above 1920 x 1080 at 30 a second reach it
	// A frame of more than smallPixels is kept whole for sharpFor, which is time to pin it, and then at half its width.
	sharpFor    = 450 * time.Millisecond
	smallPixels = 400 * 300
	mostPins    = 16
)

// moment is a frame with what was seen in it.
type moment struct {
	frame  *scene.Frame
	sight  protocol.Sight // as it was given out, once it has been
	told   bool
	halved bool
	// lag is how far the brain's clock was behind the frame's time, and followsPause says that the frames before it were skipped.
	lag          time.Duration
	followsPause bool
}

type pin struct {
	moment
	until time.Duration
}

// history holds the recent frames and the pinned ones. Pointers into it are valid until the next add.
type history struct {
	keep         time.Duration
	moments      []moment // oldest first
	pins         []pin
	whole, small *scene.Frame // no longer kept, and free to be used again
}

// add makes m the newest, and returns a frame that is no longer kept.
func (h *history) add(m moment) (spare *scene.Frame) {
	h.moments = append(h.moments, m)
	for len(h.moments) > 1 && (m.frame.Taken-h.moments[0].frame.Taken >= h.keep || len(h.moments)*len(m.frame.Y) > mostPixels) {
		if oldest := h.moments[0]; oldest.halved {
			h.small = oldest.frame
		} else {
			h.whole = oldest.frame
		}
		h.moments = slices.Delete(h.moments, 0, 1)
	}
	h.expire(m.frame.Taken)
	return take(&h.whole)
}

// shrink halves the frames that are no longer kept whole. It can wait until the head has its order.
func (h *history) shrink(now time.Duration) {
	for i := range h.moments[:max(len(h.moments)-1, 0)] {
		if old := &h.moments[i]; !old.halved && now-old.frame.Taken >= sharpFor && len(old.frame.Y) > smallPixels {
			small := take(&h.small)
			small.Halve(old.frame)
			h.whole, old.frame, old.halved = old.frame, small, true
		}
	}
}

// take empties a slot, and returns its frame or a new one.
func take(slot **scene.Frame) (f *scene.Frame) {
	if f, *slot = *slot, nil; f == nil {
		f = &scene.Frame{}
	}
	return f
}

func (h *history) expire(now time.Duration) {
	h.pins = slices.DeleteFunc(h.pins, func(p pin) bool { return p.until < now })
}

func (h *history) newest() *moment {
	if len(h.moments) == 0 {
		return nil
	}
	return &h.moments[len(h.moments)-1]
}

// find returns the moment of the given frame, or the newest if none is given.
func (h *history) find(asked *protocol.Number) (*moment, error) {
	newest, number := h.newest(), (*int64)(asked)
	switch {
	case newest == nil:
		return nil, errors.New("the camera has given no picture yet")
	case number == nil:
		return newest, nil
	case *number > newest.frame.Number:
		return nil, protocol.StaleError(fmt.Sprintf("frame %d is yet to come: the newest is %d", *number, newest.frame.Number))
	}
	if i := slices.IndexFunc(h.moments, func(m moment) bool { return m.frame.Number == *number }); i >= 0 {
		return &h.moments[i], nil
	}
	if i := h.pinned(*number); i >= 0 {
		return &h.pins[i].moment, nil
	}
	const gone = "frame %d is gone: the robot has frames from %d to %d, and those that are pinned"
	return nil, protocol.StaleError(fmt.Sprintf(gone, *number, h.moments[0].frame.Number, newest.frame.Number))
}

func (h *history) pinned(number int64) int {
	return slices.IndexFunc(h.pins, func(p pin) bool { return p.frame.Number == number })
}

// pin keeps a frame for one more lease.
func (h *history) pin(number *protocol.Number, now time.Duration) error {
	m, err := h.find(number)
	if err != nil {
		return err
	}
	until := now + protocol.PinLease
	if i := h.pinned(m.frame.Number); i >= 0 {
		h.pins[i].until = until
		return nil
	}
	if len(h.pins) == mostPins {
		return fmt.Errorf("the robot is keeping %d pictures for lessons already: try again in a few seconds", mostPins)
	}
	kept := moment{frame: &scene.Frame{}, sight: m.sight, told: true, lag: m.lag}
	kept.frame.Copy(m.frame)
	h.pins = append(h.pins, pin{kept, until})
	return nil
}
