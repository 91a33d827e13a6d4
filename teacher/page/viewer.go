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
	stalledAfter = time.Minute // long enough for a brain file to be ahead in the queue
	mostRobots   = 256
)

// news is all that a browser is told of the robot, apart from previews, attention and answers.
type news struct {
	ID        protocol.ID          `json:"id"`
	Role      protocol.Role        `json:"role"`
	Robots    map[protocol.ID]bool `json:"robots"`    // whether each is available; null if the server has but one
	Connected *bool                `json:"connected"` // null until the first attempt has ended
	Available bool                 `json:"available"`
	State     *protocol.State      `json:"state"`
	Sight     *protocol.Sight      `json:"sight"` // only where there are no previews to carry it
}

// viewer relays between one browser and its own MQTT client. It keeps only the
// newest of each thing, so a slow browser skips pictures and slows nobody.
type viewer struct {
	socket *websocket.Conn
	due    chan struct{}

	mu        sync.Mutex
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
	return &viewer{socket: socket, due: make(chan struct{}, 1), news: first}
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
		Connected: func(up bool) { tell(func(n *news) { n.Connected, n.Available = &up, n.Available && up }) },
		Available: func(up bool) { tell(func(n *news) { n.Available = up }) },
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

// write sends what is new until the browser goes, stalls, or its secret is renewed.
func (v *viewer) write(ctx context.Context, admitted func() bool) {
	check := time.NewTicker(time.Second)
	defer check.Stop()
	for err := error(nil); err == nil; {
		select {
		case <-ctx.Done():
			return
		case <-check.C:
			v.update(func() { v.fresh = true }) // also the heartbeat by which a browser notices a silent network
		case <-v.due:
			if !admitted() {
				_ = v.socket.Close(statusUnpaired, "")
				return
			}
			err = v.flush(ctx)
		}
	}
}

func (v *viewer) flush(ctx context.Context) (err error) {
	var preview []byte
	v.mu.Lock()
	latest, fresh, attention := v.news, v.fresh, v.attention
	if v.fresh, v.attention = false, nil; v.preview != nil && v.inFlight < mostInFlight {
		preview, v.preview = v.preview, nil
		v.inFlight++
	}
	v.mu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, stalledAfter)
	defer cancel()
	if fresh {
		err = wsjson.Write(ctx, v.socket, latest)
	}
	if attention != nil && err == nil {
		err = wsjson.Write(ctx, v.socket, attention)
	}
	if preview != nil && err == nil {
		err = v.socket.Write(ctx, websocket.MessageBinary, preview)
	}
	return err
}
