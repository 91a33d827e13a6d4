package page

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"wwn/teacher/client"
	"wwn/teacher/protocol"
)

// statusUnpaired closes the socket of a browser whose secret stands for no role.
const statusUnpaired websocket.StatusCode = 4001

// hello is a browser's first message.
type hello struct {
	Secret string      `json:"secret"`
	Robot  protocol.ID `json:"robot"` // on a server that lists robots
}

// question is a request from a browser. That of an upload is followed by the file.
// With no verb, it says that a preview has arrived.
type question struct {
	Number int             `json:"number"`
	Verb   string          `json:"verb"`
	Body   json.RawMessage `json:"body"`
}

type answer struct {
	Number int `json:"number"`
	protocol.Response
}

func (s *Server) live(w http.ResponseWriter, r *http.Request) {
	socket, err := websocket.Accept(w, r, nil) // refuses foreign origins, and answers its own errors
	if err != nil {
		return
	}
	defer socket.CloseNow()
	var h hello
	ctx, cancel := context.WithTimeout(r.Context(), client.Patience)
	defer cancel()
	if wsjson.Read(ctx, socket, &h) != nil {
		return
	}
	role, id := s.Gate(h.Secret), cmp.Or(s.ID, h.Robot)
	if role == protocol.Nobody {
		_ = socket.Close(statusUnpaired, "")
		return
	}
	select {
	case s.seats <- struct{}{}:
		defer func() { <-s.seats }()
	default:
		_ = socket.Close(websocket.StatusTryAgainLater, "Too many pages are open.")
		return
	}
	if id.Check() != nil {
		id = ""
	}
	v := newViewer(socket, news{ID: id, Role: role}, s.ID == "")
	robot, err := client.Dial(s.Broker, id, v.handlers())
	if err != nil {
		return
	}
	defer robot.Close()
	ctx, cancel = context.WithCancel(r.Context())
	defer cancel()
	admitted := func() bool { return s.Gate(h.Secret) == role }
	go func() {
		defer cancel()
		v.write(ctx, admitted)
	}()
	v.read(ctx, robot, role, admitted)
}

// read passes the browser's questions on until it goes.
func (v *viewer) read(ctx context.Context, robot *client.Client, role protocol.Role, admitted func() bool) {
	const mostOpen = 32
	open := make(chan struct{}, mostOpen)
	for {
		var q question
		if v.socket.SetReadLimit(2 * protocol.LargestMessage); wsjson.Read(ctx, v.socket, &q) != nil {
			return
		}
		rule := protocol.Rules[q.Verb]
		if rule.Upload && role >= rule.Role {
			var err error
			v.socket.SetReadLimit(protocol.LargestUpload)
			if _, q.Body, err = v.socket.Read(ctx); err != nil {
				return
			}
		}
		if q.Verb == "" {
			v.update(func() { v.inFlight = max(v.inFlight-1, 0) })
			continue
		}
		if q.Verb == protocol.VerbInspect {
			v.update(func() { v.inspected = time.Now() })
		}
		open <- struct{}{}
		go func() {
			defer func() { <-open }()
			a, err := answer{Number: q.Number}, fmt.Errorf("only the %s may do that", rule.Role)
			if role >= rule.Role && admitted() {
				a.Response, err = v.put(ctx, robot, q)
			}
			if err != nil {
				a.Response = protocol.Request{}.Answer(err)
			}
			_ = wsjson.Write(ctx, v.socket, a) // a dead socket ends the read above too
		}()
	}
}

func (v *viewer) put(ctx context.Context, robot *client.Client, q question) (r protocol.Response, err error) {
	m, err := protocol.Parse(q.Verb, q.Body)
	if err != nil {
		return r, err
	}
	if q.Verb != protocol.VerbDownload {
		return robot.Ask(ctx, m)
	}
	file, err := robot.Download(ctx)
	if err == nil {
		err = v.socket.Write(ctx, websocket.MessageBinary, file)
	}
	return r, err
}
