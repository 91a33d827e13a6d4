package page

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"

	"wwn/teacher/client"
	"wwn/teacher/protocol"
)

// transferFunc moves a brain file between a browser and a robot. It returns nil if it has written the file as the HTTP response.
type transferFunc func(w http.ResponseWriter, r *http.Request, robot *client.Client) *protocol.Response

// transfer returns the handler for a verb that moves a brain file. The file is passed on part by part, and never held whole.
func (s *Server) transfer(verb string, move transferFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		secret := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
		if err := checkRole(s.Gate(secret), verb); err != nil {
			reply(w, http.StatusForbidden, outcome(protocol.Response{}, err))
			return
		}
		if !s.acquireSlot() {
			reply(w, http.StatusServiceUnavailable, outcome(protocol.Response{}, errors.New("too many pages are open")))
			return
		}
		defer s.releaseSlot()
		id := cmp.Or(s.ID, protocol.ID(r.URL.Query().Get("robot")))
		if err := id.Check(); err != nil {
			reply(w, http.StatusNotFound, outcome(protocol.Response{}, err))
			return
		}
		robot, err := client.Dial(s.Broker, id, client.Handlers{})
		if err != nil {
			reply(w, http.StatusBadGateway, outcome(protocol.Response{}, err))
			return
		}
		defer robot.Close()
		response := move(w, r, robot)
		if response == nil {
			return
		}
		if response.Err() != nil {
			reply(w, http.StatusConflict, *response)
			return
		}
		reply(w, http.StatusOK, *response)
	}
}

func reply(w http.ResponseWriter, status int, response protocol.Response) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(response) // Writing fails only if the browser has gone.
}

// download writes the robot's brain file. If that breaks off, the browser sees that it is shorter than was said.
func download(w http.ResponseWriter, r *http.Request, robot *client.Client) *protocol.Response {
	hasBegun := false
	err := robot.Download(r.Context(), func(size int64) io.Writer {
		hasBegun = true
		w.Header().Set("Content-Type", "application/octet-stream")
		w.Header().Set("Content-Length", strconv.FormatInt(size, 10))
		w.Header().Set("Cache-Control", "no-store")
		return w
	})
	if hasBegun {
		return nil
	}
	return new(outcome(protocol.Response{}, err))
}

// upload returns a transferFunc that sends the request's body to the robot, for VerbReplace or VerbMerge.
func upload(verb string) transferFunc {
	return func(_ http.ResponseWriter, r *http.Request, robot *client.Client) *protocol.Response {
		if r.ContentLength < 0 {
			return new(outcome(protocol.Response{}, errors.New("the file's size must be given as Content-Length")))
		}
		response, err := robot.Upload(r.Context(), verb, r.Body, r.ContentLength)
		return new(outcome(response, err))
	}
}
