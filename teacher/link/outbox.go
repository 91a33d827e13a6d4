package link

import (
	"context"
	"fmt"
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
	sights  chan report
	letters chan letter
	state   atomic.Pointer[protocol.State]
	changed chan struct{} // the state has
	greet   chan struct{} // all that is retained is to be published again

	// The sender's own.
	described   []string // the labels that Home Assistant has
	seen, sight protocol.Label
	since       time.Time // of sight
}

// report is a frame's sight, or the last sight of a robot that has stopped seeing.
type report struct {
	sight   protocol.Sight
	isStill bool
}

// letter is a message that is not to be dropped while the broker is there.
type letter struct {
	topic   string
	message any
}

func (o *outbox) open() {
	const sights = 8 // enough to ride out a hiccup, too few to grow stale
	o.sights, o.letters = make(chan report, sights), make(chan letter, 4*queued)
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
func (l *Link) Sight(sight protocol.Sight) { offer(l.sights, report{sight: sight}) }

// Still says what is seen while no sights come, since the robot is paused or has no camera. It publishes only a change.
func (l *Link) Still(sight protocol.Sight) { offer(l.sights, report{sight, true}) }

// Respond publishes the answer to a message. Any goroutine may call it.
func (l *Link) Respond(to Message, r protocol.Response) {
	if to.receipt != nil {
		l.receipts.answer(to.receipt, r)
	}
	offer(l.letters, letter{protocol.TopicResponse + to.Verb, r})
}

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
		case r := <-l.sights:
			if !r.isStill {
				_ = l.publish(l.ID.Topic(protocol.TopicSight), 0, false, r.sight) // A sight is always small.
			}
			l.notice(r)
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

// notice publishes a label once it has lasted, or at once if no other sight is to follow.
func (l *Link) notice(r report) {
	if r.sight.Label != l.sight {
		l.sight, l.since = r.sight.Label, time.Now()
	}
	if l.sight != l.seen && (r.isStill || time.Since(l.since) >= seenAfter) {
		l.seen = l.sight
		l.sendSeen()
	}
}

func (l *Link) sendSeen() {
	l.retain(l.ID.Topic(protocol.TopicSeen), map[string]protocol.Label{"label": l.seen})
}
