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

// Follower is a client that keeps the latest news of its robot.
type Follower struct {
	*Client
	mu     sync.Mutex
	latest Latest
	news   chan struct{} // closed at the next change
}

// Follow connects to a robot that is online, and waits for its state.
func Follow(ctx context.Context, broker session.Address, id protocol.ID) (f *Follower, err error) {
	f = &Follower{news: make(chan struct{})}
	note := func(change func()) {
		f.mu.Lock()
		defer f.mu.Unlock()
		change()
		close(f.news)
		f.news = make(chan struct{})
	}
	heard := false
	f.Client, err = Dial(broker, id, Handlers{
		Available: func(up bool) { note(func() { f.latest.Available, heard = up, true }) },
		State:     func(s protocol.State) { note(func() { f.latest.State = &s }) },
		Sight:     func(s protocol.Sight) { note(func() { f.latest.Sight = &s }) },
	})
	if err != nil {
		return nil, err
	}
	if err = f.Connected(ctx); err == nil {
		switch l, ok := f.Await(ctx, Patience, func(l Latest) bool { return heard && (!l.Available || l.State != nil) }); {
		case !ok:
			err = fmt.Errorf("there is no robot called %q on %s: check --id", string(id), broker)
		case !l.Available:
			err = fmt.Errorf("robot %q is offline", string(id))
		}
	}
	if err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

// Await waits until the news is as wanted, for the given time at most. It returns the news, and whether it is.
func (f *Follower) Await(ctx context.Context, patience time.Duration, wanted func(Latest) bool) (Latest, bool) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for {
		f.mu.Lock()
		latest, news, ok := f.latest, f.news, wanted(f.latest)
		f.mu.Unlock()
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
