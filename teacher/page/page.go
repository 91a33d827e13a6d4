// Package page serves the teacher's web page. The server is an ordinary MQTT
// client with no other line to the robot, so a script can do all that the page does.
package page

import (
	"embed"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"wwn/teacher/protocol"
	"wwn/teacher/session"
)

//go:embed static
var static embed.FS

// mostViewers bounds the pages that may be open at once.
const mostViewers = 32

// Server is the page of one robot, or of all on a broker.
type Server struct {
	Broker session.Address
	ID     protocol.ID // empty lists the broker's robots
	Gate   protocol.Gate
	// Hosts are the names that it answers to, besides localhost and addresses.
	// Any other could be a web site's, pointed at this machine.
	Hosts []string

	seats chan struct{}
}

// Handler returns the server's handler. The files hold nothing private; all else needs a secret.
func (s *Server) Handler() http.Handler {
	s.seats = make(chan struct{}, mostViewers)
	files, _ := fs.Sub(static, "static") // fails only on a malformed name
	routes := http.NewServeMux()
	routes.Handle("GET /", http.FileServerFS(files))
	routes.HandleFunc("GET /live", s.live)
	routes.HandleFunc("POST /wwn-pairing/secret", s.pair)
	routes.HandleFunc("DELETE /wwn-pairing/secret", unpair)
	routes.HandleFunc("POST /live/download", s.transfer(protocol.VerbDownload, download))
	routes.HandleFunc("POST /live/replace", s.transfer(protocol.VerbReplace, upload(protocol.VerbReplace)))
	routes.HandleFunc("POST /live/merge", s.transfer(protocol.VerbMerge, upload(protocol.VerbMerge)))
	sameOrigin := http.NewCrossOriginProtection().Handler(routes)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host := strings.TrimSuffix((&url.URL{Host: r.Host}).Hostname(), ".")
		is := func(name string) bool { return strings.EqualFold(name, host) }
		if net.ParseIP(host) == nil && !is("localhost") && !slices.ContainsFunc(s.Hosts, is) {
			http.Error(w, "This page does not answer to that name. Use the robot's address, or add the name to teacher.hosts in its settings.", http.StatusForbidden)
			return
		}
		w.Header().Set("Content-Security-Policy", "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "no-referrer")
		w.Header().Set("Cache-Control", "no-cache")
		sameOrigin.ServeHTTP(w, r)
	})
}

// takeSeat reports whether there is room for one more client of the broker. If so, the caller must leave the seat.
func (s *Server) takeSeat() bool {
	select {
	case s.seats <- struct{}{}:
		return true
	default:
		return false
	}
}

func (s *Server) leaveSeat() { <-s.seats }

// AwaitGoodbyes waits a moment for the open pages to be told that the server is stopping, as they are when their context ends.
func (s *Server) AwaitGoodbyes() {
	const most = 300 * time.Millisecond
	for began := time.Now(); len(s.seats) > 0 && time.Since(began) < most; {
		time.Sleep(most / 100)
	}
}
