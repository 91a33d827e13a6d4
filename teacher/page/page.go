// Package page serves the teacher's web page. The server is an ordinary MQTT
// client with no other line to the robot, so a script can do all that the page does.
package page

import (
	"embed"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"strings"

	"wwn/teacher/protocol"
	"wwn/teacher/session"
)

//go:embed static
var static embed.FS

// mostViewers bounds the pages that may be open at once.
const mostViewers = 32

type server struct {
	broker session.Address
	id     protocol.ID
	seats  chan struct{}
}

// Handler returns the page of one robot. It answers only to loopback host
// names, so that no web site can reach the camera by pointing its own name at this machine.
func Handler(broker session.Address, id protocol.ID) http.Handler {
	s := &server{broker, id, make(chan struct{}, mostViewers)}
	files, _ := fs.Sub(static, "static") // fails only on a malformed name
	routes := http.NewServeMux()
	routes.Handle("GET /", http.FileServerFS(files))
	routes.HandleFunc("GET /live", s.live)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if host := (&url.URL{Host: r.Host}).Hostname(); !strings.EqualFold(host, "localhost") && !net.ParseIP(host).IsLoopback() {
			http.Error(w, "This page answers only as localhost or a loopback address.", http.StatusForbidden)
			return
		}
		w.Header().Set("Content-Security-Policy", "default-src 'self'; frame-ancestors 'none'")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-cache")
		routes.ServeHTTP(w, r)
	})
}
