package client

import (
	"context"
	"fmt"
	"sync"
	"time"

	"wwn/teacher/protocol"
	"wwn/teacher/session"
)

// Latest is the last that was heard from a robot.
type Latest struct {
	Available bool            `json:"available"`
	State     *protocol.State `json:"state"`
	Sight     *protocol.Sight `json:"sight"`
}

// Listener is a client that keeps the latest messages from its robot.
type Listener struct {
	*Client
	mu      sync.Mutex
	latest  Latest
	changed chan struct{} // changed is closed at the next change.

	knowsAvailability bool // knowsAvailability tells a robot that is offline from one that has not been heard of.
}

// Listen connects to a robot that is online, and waits for its state.
func Listen(ctx context.Context, broker session.Address, id protocol.ID) (l *Listener, err error) {
	l = &Listener{changed: make(chan struct{})}
	l.Client, err = Dial(broker, id, Handlers{
		Available: func(online bool) {
			l.update(func() {
				l.latest.Available = online
				l.knowsAvailability = true
			})
		},
		State: func(s protocol.State) { l.update(func() { l.latest.State = &s }) },
		Sight: func(s protocol.Sight) { l.update(func() { l.latest.Sight = &s }) },
	})
	if err != nil {
		return nil, err
	}
	if err := l.awaitState(ctx); err != nil {
		l.Close()
		return nil, err
	}
	return l, nil
}

// update makes a change under the lock, and wakes every call of Await.
func (l *Listener) update(change func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	change()
	close(l.changed)
	l.changed = make(chan struct{})
}

// awaitState waits for the robot's first state. It fails if the robot is offline or unknown.
func (l *Listener) awaitState(ctx context.Context) error {
	if err := l.Connected(ctx); err != nil {
		return err
	}
	latest, ok := l.Await(ctx, Patience, func(latest Latest) bool {
		return l.knowsAvailability && (!latest.Available || latest.State != nil)
	})
	if !ok {
		return fmt.Errorf("there is no robot called %q on %s: check --id", string(l.id), l.broker)
	}
	if !latest.Available {
		return fmt.Errorf("robot %q is offline", string(l.id))
	}
	return nil
}

// Await waits until the latest messages are as wanted, for the given time at most.
// It returns them, and whether they are as wanted.
func (l *Listener) Await(ctx context.Context, timeout time.Duration, wanted func(Latest) bool) (Latest, bool) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	for {
		l.mu.Lock()
		latest := l.latest
		changed := l.changed
		ok := wanted(latest)
		l.mu.Unlock()
		if ok {
			return latest, true
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return latest, false
		}
	}
}
