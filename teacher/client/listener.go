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

// Listener is a client that keeps the latest news of its robot.
type Listener struct {
	*Client
	mu     sync.Mutex
	latest Latest
	news   chan struct{} // closed at the next change
}

// Listen connects to a robot that is online, and waits for its state.
func Listen(ctx context.Context, broker session.Address, id protocol.ID) (l *Listener, err error) {
	l = &Listener{news: make(chan struct{})}
	note := func(change func()) {
		l.mu.Lock()
		defer l.mu.Unlock()
		change()
		close(l.news)
		l.news = make(chan struct{})
	}
	heard := false
	l.Client, err = Dial(broker, id, Handlers{
		Available: func(up bool) { note(func() { l.latest.Available, heard = up, true }) },
		State:     func(s protocol.State) { note(func() { l.latest.State = &s }) },
		Sight:     func(s protocol.Sight) { note(func() { l.latest.Sight = &s }) },
	})
	if err != nil {
		return nil, err
	}
	if err = l.Connected(ctx); err == nil {
		switch latest, ok := l.Await(ctx, Patience, func(n Latest) bool { return heard && (!n.Available || n.State != nil) }); {
		case !ok:
			err = fmt.Errorf("there is no robot called %q on %s: check --id", string(id), broker)
		case !latest.Available:
			err = fmt.Errorf("robot %q is offline", string(id))
		}
	}
	if err != nil {
		l.Close()
		return nil, err
	}
	return l, nil
}

// Await waits until the news is as wanted, for the given time at most. It returns the news, and whether it is.
func (l *Listener) Await(ctx context.Context, patience time.Duration, wanted func(Latest) bool) (Latest, bool) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for {
		l.mu.Lock()
		latest, news, ok := l.latest, l.news, wanted(l.latest)
		l.mu.Unlock()
		if ok {
			return latest, true
		}
		select {
		case <-news:
		case <-ctx.Done():
			return latest, false
		}
	}
}
