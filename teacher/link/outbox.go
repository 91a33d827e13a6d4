package link

import (
	"context"
	"encoding/json"
	"log/slog"
	"reflect"
	"sync/atomic"

	"wwn/scene"
	"wwn/teacher/protocol"
)

// outbox holds what waits to be published. paho's Publish can block, so one goroutine does it.
type outbox struct {
	sights    chan protocol.Sight
	responses chan response
	state     *atomic.Pointer[protocol.State]
	stateDue  chan struct{}
}

type response struct {
	verb string
	protocol.Response
}

func newOutbox() outbox {
	const sights = 8 // enough to ride out a hiccup, too few to grow stale
	return outbox{make(chan protocol.Sight, sights), make(chan response, 4*queued), &atomic.Pointer[protocol.State]{}, make(chan struct{}, 1)}
}

// offer sends v if there is room for it.
func offer[T any](to chan<- T, v T) {
	select {
	case to <- v:
	default:
	}
}

// Show publishes a frame's sight, and the frame too if someone is watching. It keeps no hold on f.
func (l *Link) Show(f *scene.Frame, sight protocol.Sight) {
	offer(l.sights, sight)
	l.previews.offer(f, sight)
}

// Respond publishes the answer to a message.
func (l *Link) Respond(verb string, r protocol.Response) { offer(l.responses, response{verb, r}) }

// Announce publishes the robot's state, if it has changed. The link fills in what it knows itself.
func (l *Link) Announce(s protocol.State) {
	s.Boot, s.Pictures = l.boot, l.pictures
	if !reflect.DeepEqual(l.state.Swap(&s), &s) {
		l.stateChanged()
	}
}

func (l *Link) stateChanged() { offer(l.stateDue, struct{}{}) }

func (l *Link) send(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case sight := <-l.sights:
			l.publish(protocol.TopicSight, 0, false, sight)
		case r := <-l.responses:
			l.publish(protocol.TopicResponse+r.verb, 1, false, r.Response)
		case <-l.stateDue:
			if state := l.state.Load(); state != nil {
				l.publish(protocol.TopicState, 1, true, state)
			}
		}
	}
}

// publish drops its message while the broker is away, since paho would deliver it late.
func (l *Link) publish(topic string, qos byte, retain bool, message any) {
	if !l.client.IsConnectionOpen() {
		return
	}
	payload, err := json.Marshal(message)
	if err != nil {
		slog.Error("a message could not be encoded", "topic", topic, "cause", err)
		return
	}
	l.client.Publish(l.id.Topic(topic), qos, retain, payload)
}
