package link

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"wwn/teacher/hass"
	"wwn/teacher/protocol"
)

// outbox holds what waits to be published. paho's Publish can block, so one goroutine does it.
type outbox struct {
	sights      chan protocol.Sight
	letters     chan letter
	state       atomic.Pointer[protocol.State]
	seen        atomic.Value  // It holds a protocol.Label.
	changed     chan struct{} // This signals that the state has changed.
	seenChanged chan struct{}
	greet       chan struct{} // This signals that all that is retained is to be published again.

	described []string // These are the labels that Home Assistant has been told of. Only the sender uses them.
}

// letter is a message that is not to be dropped while the broker is there.
type letter struct {
	topic   string
	message any
}

func (o *outbox) open() {
	const sights = 8 // enough to ride out a hiccup, too few to grow stale
	o.sights, o.letters = make(chan protocol.Sight, sights), make(chan letter, 4*mostWaiting)
	o.seenChanged = make(chan struct{}, 1)
	o.changed, o.greet = make(chan struct{}, 1), make(chan struct{}, 1)
}

// offer sends v if there is room for it.
func offer[T any](to chan<- T, v T) {
	select {
	case to <- v:
	default:
	}
}

// noteSeen publishes the name of what is seen.
func (l *Link) noteSeen(label protocol.Label) {
	l.seen.Store(label)
	offer(l.seenChanged, struct{}{})
}

// respond publishes the answer to a message. Any goroutine may call it.
func (l *Link) respond(verb string, r protocol.Response) {
	offer(l.letters, letter{protocol.TopicResponse + verb, r})
}

// announce publishes the robot's state. The link fills in what it knows itself.
func (l *Link) announce(s protocol.State) {
	s.Pictures, s.OwnerCommands = l.Pictures, l.OwnerCommands
	l.state.Store(&s)
	offer(l.changed, struct{}{})
}

func (l *Link) send(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case sight := <-l.sights:
			_ = l.publish(l.ID.Topic(protocol.TopicSight), 0, false, sight) // A sight is always small.
		case <-l.seenChanged:
			l.sendSeen()
		case m := <-l.letters:
			select { // whoever hears a response has heard the state that it led to
			case <-l.changed:
				l.sendState(false)
			default:
			}
			l.sendLetter(m)
		case <-l.changed:
			l.sendState(false)
		case <-l.greet:
			l.sendState(true)
			l.sendSeen()
			l.retain(l.ID.Topic(protocol.TopicAvailable), []byte(protocol.Online))
		}
	}
}

// sendLetter publishes a letter. A response that is too large for the broker gives way to an error that says so.
func (l *Link) sendLetter(m letter) {
	err := l.publish(l.ID.Topic(m.topic), 1, false, m.message)
	if r, isResponse := m.message.(protocol.Response); isResponse && err != nil {
		_ = l.publish(l.ID.Topic(m.topic), 1, false, protocol.Request{Transaction: r.Transaction}.Answer(err))
	}
}

// retain publishes a retained message. If the broker does not take it, the log has said so.
func (l *Link) retain(topic string, message any) { _ = l.publish(topic, 1, true, message) }

// withOwnProblems returns a state with the problems added that only the link knows of.
func (l *Link) withOwnProblems(s protocol.State) protocol.State {
	s.Problems = slices.Clone(s.Problems)
	if l.twin.present() {
		s.Problems = append(s.Problems, l.twinProblem())
	}
	if err := l.oversized.Load(); err != nil {
		s.Problems = append(s.Problems, fmt.Sprintf("broker: pictures are left out, since %v: raise its limit, or lower camera.width", *err))
	}
	return s
}

func (l *Link) sendState(afresh bool) {
	state := l.state.Load()
	if state == nil {
		return
	}
	if l.HomeAssistant && (afresh || !slices.Equal(state.Labels, l.described)) { // first, so that the goal is always an option
		l.described = state.Labels
		for topic, config := range hass.Discovery(l.ID, state.Labels, l.Snapshots) {
			l.retain(topic, config)
		}
	}
	l.retain(l.ID.Topic(protocol.TopicState), l.withOwnProblems(*state))
}

func (l *Link) sendSeen() {
	l.retain(l.ID.Topic(protocol.TopicSeen), map[string]any{"label": l.seen.Load()})
}
