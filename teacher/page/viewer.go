package page

import (
	"context"
	"maps"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"wwn/teacher/client"
	"wwn/teacher/protocol"
)

const (
	// mostInFlight is the previews that may be on their way to a browser: enough
	// for a round trip of half a second, too few for a slow network to hoard stale ones.
	mostInFlight = 8
	stalledAfter = 20 * time.Second
	mostRobots   = 256
	// A robot that has sent nothing for probeAfter is asked something, since one that is paused sends no sights.
	// After silentAfter the browser is told, long before the broker would notice.
	probeAfter  = 500 * time.Millisecond
	silentAfter = 2500 * time.Millisecond
	// heartbeat is how often a browser is sent news at the least, by which it notices a silent network.
	heartbeat = 500 * time.Millisecond
)

// news is all that a browser is told of the robot, apart from previews, attention and answers.
type news struct {
	ID        protocol.ID          `json:"id"`
	Role      protocol.Role        `json:"role"`
	Robots    map[protocol.ID]bool `json:"robots"`    // whether each is available; null if the server has but one
	Connected *bool                `json:"connected"` // null until the first attempt has ended
	Refused   bool                 `json:"refused"`   // the broker does not take the user name or password
	Available bool                 `json:"available"`
	Silent    bool                 `json:"silent"` // the broker takes the robot for available, but it does not answer
	State     *protocol.State      `json:"state"`
	Sight     *protocol.Sight      `json:"sight"` // only where there are no previews to carry it
}

// viewer relays between one browser and its own MQTT client. It keeps only the
// newest of each thing, so a slow browser skips pictures and slows nobody.
type viewer struct {
	socket   *websocket.Conn
	robot    *client.Client
	admitted func() bool // reports whether the browser's secret still stands for its role
	due      chan struct{}
	answers  chan answer

	mu        sync.Mutex
	heard     time.Time // when the robot last showed that it is alive
	news      news
	fresh     bool
	preview   []byte
	inFlight  int
	attention *protocol.Attention
	inspected time.Time // when this browser last asked for attention
}

func newViewer(socket *websocket.Conn, first news, listing bool) *viewer {
	if listing {
		first.Robots = map[protocol.ID]bool{}
	}
	return &viewer{socket: socket, due: make(chan struct{}, 1), answers: make(chan answer), news: first, heard: time.Now()}
}

func (v *viewer) update(change func()) {
	v.mu.Lock()
	defer v.mu.Unlock()
	change()
	select {
	case v.due <- struct{}{}:
	default:
	}
}

func (v *viewer) handlers() client.Handlers {
	tell := func(change func(*news)) { v.update(func() { change(&v.news); v.fresh = true }) }
	h := client.Handlers{
		Connected: func(trouble error) {
			tell(func(n *news) {
				n.Connected, n.Refused = new(trouble == nil), client.IsRefusal(trouble)
				n.Available = n.Available && trouble == nil
			})
		},
		Available: func(up bool) { tell(func(n *news) { n.Available, v.heard = up, time.Now() }) },
		State:     func(s protocol.State) { tell(func(n *news) { n.State, n.Sight = &s, nil }) },
		Preview:   func(jpeg []byte) { v.update(func() { v.preview = jpeg }) },
		Attention: func(a protocol.Attention) {
			v.update(func() {
				if time.Since(v.inspected) < protocol.WatchLease {
					v.attention = &a
				}
			})
		},
		Sight: func(s protocol.Sight) {
			v.update(func() {
				v.heard = time.Now()
				if v.news.State != nil && !v.news.State.Pictures {
					v.news.Sight, v.fresh = &s, true
				}
			})
		},
	}
	if v.news.Robots != nil && v.news.ID == "" {
		h.Robot = func(id protocol.ID, up bool) {
			tell(func(n *news) {
				if _, known := n.Robots[id]; known || len(n.Robots) < mostRobots {
					n.Robots = maps.Clone(n.Robots) // the last may be being written out
					n.Robots[id] = up
				}
			})
		}
	}
	return h
}

// probe asks a robot that has gone quiet for its health, until the context ends.
func (v *viewer) probe(ctx context.Context) {
	for ticks := time.Tick(probeAfter); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		v.mu.Lock()
		isQuiet := v.news.Available && time.Since(v.heard) >= probeAfter
		v.mu.Unlock()
		if !isQuiet {
			continue
		}
		asking, cancel := context.WithTimeout(ctx, silentAfter)
		if response, _ := v.robot.Ask(asking, protocol.Message{Verb: protocol.VerbHealth}); response.Status != "" {
			v.update(func() { v.heard = time.Now() })
		}
		cancel()
	}
}

// write sends what is new until the browser goes, stalls, or its secret is renewed.
func (v *viewer) write(ctx context.Context) {
	beats := time.Tick(heartbeat)
	for {
		var a *answer
		select {
		case <-ctx.Done():
			return
		case <-beats:
			v.update(func() { v.fresh = true })
		case next := <-v.answers:
			a = &next
		case <-v.due:
		}
		if !v.admitted() {
			_ = v.socket.Close(statusUnpaired, "")
			return
		}
		if v.flush(ctx, a) != nil {
			return
		}
	}
}

// flush sends what is new, and then an answer if there is one. So an answer follows the state that it led to.
func (v *viewer) flush(ctx context.Context, a *answer) (err error) {
	var preview []byte
	v.mu.Lock()
	latest, fresh, attention := v.news, v.fresh, v.attention
	v.fresh, v.attention = false, nil
	if v.preview != nil && v.inFlight < mostInFlight {
		preview, v.preview = v.preview, nil
		v.inFlight++
	}
	latest.Silent = latest.Available && time.Since(v.heard) > silentAfter
	v.mu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, stalledAfter)
	defer cancel()
	if fresh {
		err = wsjson.Write(ctx, v.socket, latest)
	}
	if a != nil && err == nil {
		err = wsjson.Write(ctx, v.socket, a)
	}
	if attention != nil && err == nil {
		err = wsjson.Write(ctx, v.socket, attention)
	}
	if preview != nil && err == nil {
		err = v.socket.Write(ctx, websocket.MessageBinary, preview)
	}
	return err
}
