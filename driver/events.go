package driver

import (
	"gobot.io/x/gobot/v2"

	"wwn/teacher/protocol"
)

// The driver's events.
const (
	// Sight comes with a [protocol.Sight] for each frame. A handler that falls behind misses some, and slows nothing.
	Sight = "sight"
	// Seen comes with the attended thing's name as a string, once that has lasted half a second. It is empty when the thing has gone.
	Seen = "seen"
	// State comes with a [protocol.State] at the start, and whenever that changes.
	State = "state"
)

// events passes an engine's news on to gobot from a goroutine of its own, since gobot's Publish waits for the slowest handler.
type events struct {
	eventer gobot.Eventer
	sights  chan protocol.Sight
	seen    chan string
	states  chan protocol.State
}

func newEvents(eventer gobot.Eventer) *events {
	for _, name := range []string{Sight, Seen, State} {
		eventer.AddEvent(name)
	}
	const mostSeen = 64 // That is over half a minute of the quickest changes.
	return &events{eventer, make(chan protocol.Sight, 1), make(chan string, mostSeen), make(chan protocol.State, 1)}
}

func (e *events) subscriber() protocol.Subscriber {
	return protocol.Subscriber{
		Sight: func(s protocol.Sight) { push(e.sights, s) },
		Seen:  func(label protocol.Label) { push(e.seen, string(label)) },
		State: func(s protocol.State) { push(e.states, s) },
	}
}

// push sends a value without waiting. If the channel is full, its oldest value makes way. Only one goroutine may push.
func push[T any](queue chan T, value T) {
	if len(queue) == cap(queue) {
		select {
		case <-queue:
		default:
		}
	}
	queue <- value
}

// publish runs until stop is closed.
func (e *events) publish(stop <-chan struct{}) {
	for {
		select {
		case <-stop:
			return
		case sight := <-e.sights:
			e.eventer.Publish(Sight, sight)
		case label := <-e.seen:
			e.eventer.Publish(Seen, label)
		case state := <-e.states:
			e.eventer.Publish(State, state)
		}
	}
}
