package link

import (
	"context"
	"encoding/json"
	"log/slog"
	"reflect"
	"slices"
	"sync/atomic"
	"time"

	"wwn/teacher/hass"
	"wwn/teacher/protocol"
)

// seenAfter is how long a sight's label must last to be published as seen.
const seenAfter = 500 * time.Millisecond

// outbox holds what waits to be published. paho's Publish can block, so one goroutine does it.
type outbox struct {
	sights  chan protocol.Sight
	letters chan letter
	state   atomic.Pointer[protocol.State]
	changed chan struct{} // the state has
	greet   chan struct{} // all that is retained is to be published again

	// The sender's own.
	described   []string // the labels that Home Assistant has
	seen, sight protocol.Label
	since       time.Time // of sight
}

// letter is a message that is not to be dropped while the broker is there.
type letter struct {
	topic   string
	message any
}

func (o *outbox) open() {
	const sights = 8 // enough to ride out a hiccup, too few to grow stale
	o.sights, o.letters = make(chan protocol.Sight, sights), make(chan letter, 4*queued)
	o.changed, o.greet = make(chan struct{}, 1), make(chan struct{}, 1)
}

// offer sends v if there is room for it.
func offer[T any](to chan<- T, v T) {
	select {
	case to <- v:
	default:
	}
}

// Sight publishes a frame's sight.
func (l *Link) Sight(sight protocol.Sight) { offer(l.sights, sight) }

// Respond publishes the answer to a message. Any goroutine may call it.
func (l *Link) Respond(to Message, r protocol.Response) {
	if to.receipt != nil {
		l.receipts.answer(to.receipt, r)
	}
	offer(l.letters, letter{protocol.TopicResponse + to.Verb, r})
}

// Deliver publishes a brain file. Any goroutine may call it.
func (l *Link) Deliver(file []byte) { offer(l.letters, letter{protocol.TopicBrain, file}) }

// Announce publishes the robot's state, if it has changed. The link fills in what it knows itself.
func (l *Link) Announce(s protocol.State) {
	s.Boot, s.Pictures, s.OwnerCommands = l.boot, l.Pictures, l.OwnerCommands
	if !reflect.DeepEqual(l.state.Swap(&s), &s) {
		offer(l.changed, struct{}{})
	}
}

func (l *Link) send(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case sight := <-l.sights:
			l.publish(l.ID.Topic(protocol.TopicSight), 0, false, sight)
			l.notice(sight.Label)
		case m := <-l.letters:
			select { // whoever hears a response has heard the state that it led to
			case <-l.changed:
				l.sendState(false)
			default:
			}
			l.publish(l.ID.Topic(m.topic), 1, false, m.message)
		case <-l.changed:
			l.sendState(false)
		case <-l.greet:
			l.sendState(true)
			l.sendSeen()
			l.publish(l.ID.Topic(protocol.TopicAvailable), 1, true, []byte(protocol.Online))
		}
	}
}

func (l *Link) sendState(afresh bool) {
	state := l.state.Load()
	if state == nil {
		return
	}
	if l.HomeAssistant && (afresh || !slices.Equal(state.Labels, l.described)) { // first, so that the goal is always an option
		l.described = state.Labels
		for topic, config := range hass.Discovery(l.ID, state.Labels, l.Snapshots) {
			l.publish(topic, 1, true, config)
		}
	}
	l.publish(l.ID.Topic(protocol.TopicState), 1, true, l.withTwin(*state))
}

// notice publishes a label once it has lasted.
func (l *Link) notice(label protocol.Label) {
	if label != l.sight {
		l.sight, l.since = label, time.Now()
	} else if label != l.seen && time.Since(l.since) >= seenAfter {
		l.seen = label
		l.sendSeen()
	}
}

func (l *Link) sendSeen() {
	l.publish(l.ID.Topic(protocol.TopicSeen), 1, true, map[string]protocol.Label{"label": l.seen})
}

// publish sends bytes as they are, and anything else as JSON. While the broker
// is away it drops the message, since paho would deliver it late.
func (l *Link) publish(topic string, qos byte, retain bool, message any) {
	if !l.client.IsConnectionOpen() {
		return
	}
	payload, ok := message.([]byte)
	if !ok {
		var err error
		if payload, err = json.Marshal(message); err != nil {
			slog.Error("a message could not be encoded", "topic", topic, "cause", err)
			return
		}
	}
	l.client.Publish(topic, qos, retain, payload)
}
