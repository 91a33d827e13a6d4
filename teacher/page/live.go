package page

import (
	"context"
	"encoding/json"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"wwn/teacher/client"
	"wwn/teacher/protocol"
)

// news is all that a browser is told of the robot, apart from previews and answers.
type news struct {
	ID        protocol.ID     `json:"id"`
	Connected *bool           `json:"connected"` // null until the first attempt has ended
	Available bool            `json:"available"`
	State     *protocol.State `json:"state"`
	Sight     *protocol.Sight `json:"sight"` // only where there are no previews to carry it
}

// question is a request from a browser.
type question struct {
	Number int             `json:"number"`
	Verb   string          `json:"verb"`
	Body   json.RawMessage `json:"body"`
}

type answer struct {
	Number int    `json:"number"`
	Error  string `json:"error,omitempty"`
}

// viewer relays between one browser and its own MQTT client. It keeps only the
// newest news and preview, so a slow browser skips pictures and slows nobody.
type viewer struct {
	socket *websocket.Conn
	due    chan struct{}

	mu      sync.Mutex
	news    news
	fresh   bool
	preview []byte
}

func (s *server) live(w http.ResponseWriter, r *http.Request) {
	select {
	case s.seats <- struct{}{}:
		defer func() { <-s.seats }()
	default:
		http.Error(w, "Too many pages are open.", http.StatusServiceUnavailable)
		return
	}
	socket, err := websocket.Accept(w, r, nil) // refuses foreign origins, and answers its own errors
	if err != nil {
		return
	}
	defer socket.CloseNow()
	v := &viewer{socket: socket, due: make(chan struct{}, 1), news: news{ID: s.id}}
	robot, err := client.Dial(s.broker, s.id, v.handlers())
	if err != nil {
		return
	}
	defer robot.Close()
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	go func() {
		defer cancel()
		v.write(ctx)
	}()
	v.read(ctx, robot)
}

func (v *viewer) handlers() client.Handlers {
	// update applies a change, which reports whether the news is different for it.
	update := func(change func() bool) {
		v.mu.Lock()
		defer v.mu.Unlock()
		v.fresh = change() || v.fresh
		select {
		case v.due <- struct{}{}:
		default:
		}
	}
	return client.Handlers{
		Connected: func(up bool) { update(func() bool { v.news.Connected = &up; return true }) },
		Available: func(up bool) { update(func() bool { v.news.Available = up; return true }) },
		State:     func(s protocol.State) { update(func() bool { v.news.State, v.news.Sight = &s, nil; return true }) },
		Preview:   func(jpeg []byte) { update(func() bool { v.preview = jpeg; return false }) },
		Sight: func(s protocol.Sight) {
			update(func() bool {
				blind := v.news.State != nil && !v.news.State.Pictures
				if blind {
					v.news.Sight = &s
				}
				return blind
			})
		},
	}
}

// write sends what is new until the browser goes or stalls.
func (v *viewer) write(ctx context.Context) {
	const stalled = 10 * time.Second
	for err := error(nil); err == nil; {
		select {
		case <-ctx.Done():
			return
		case <-v.due:
		}
		v.mu.Lock()
		latest, fresh, preview := v.news, v.fresh, v.preview
		v.fresh, v.preview = false, nil
		v.mu.Unlock()
		ctx, cancel := context.WithTimeout(ctx, stalled)
		if fresh {
			err = wsjson.Write(ctx, v.socket, latest)
		}
		if preview != nil && err == nil {
			err = v.socket.Write(ctx, websocket.MessageBinary, preview)
		}
		cancel()
	}
}

// read passes the browser's questions on until it goes.
func (v *viewer) read(ctx context.Context, robot *client.Client) {
	const mostOpen = 16
	open := make(chan struct{}, mostOpen)
	for {
		var q question
		if wsjson.Read(ctx, v.socket, &q) != nil {
			return
		}
		open <- struct{}{}
		go func() {
			defer func() { <-open }()
			a := answer{Number: q.Number}
			if err := q.put(ctx, robot); err != nil {
				a.Error = err.Error()
			}
			_ = wsjson.Write(ctx, v.socket, a) // a dead socket ends the read above too
		}()
	}
}

func (q question) put(ctx context.Context, robot *client.Client) error {
	m, err := protocol.Parse(q.Verb, q.Body)
	if err == nil {
		_, err = robot.Ask(ctx, q.Verb, m)
	}
	return err
}
