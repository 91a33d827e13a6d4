package page

import (
	"encoding/json/v2"
	"net/http"
	"net/url"

	"wwn/teacher/protocol"
)

// A browser keeps its secret in a cookie that the server sets, since Safari erases what a script stores after a week.
// The cookie has no path, so browsers send it only to what is under /live.

// pairingLasts is the longest that browsers keep a cookie, in seconds. It counts from the last visit.
const pairingLasts = 400 * 24 * 60 * 60

// cookie returns the pairing cookie. Its name has the robot's id, since all the ports of a machine share their cookies.
func (s *Server) cookie(secret string, seconds int) *http.Cookie {
	return &http.Cookie{ //nolint:gosec // The page is served without TLS, where a browser would refuse a Secure cookie.
		Name: "wwn." + string(s.ID), Value: url.QueryEscape(secret), MaxAge: seconds,
		HttpOnly: true, SameSite: http.SameSiteStrictMode,
	}
}

// secretOf returns the secret by which a browser acts: the one that it offers, unless it keeps one that allows more.
// A wrong offer stands, so that its owner hears that it is wrong.
func (s *Server) secretOf(r *http.Request, offered string) string {
	cookie, err := r.Cookie(s.cookie("", 0).Name)
	if err != nil {
		return offered
	}
	kept, _ := url.QueryUnescape(cookie.Value) // A malformed one is no secret.
	if role := s.Gate(offered); offered != "" && (role == protocol.Nobody || role > s.Gate(kept)) {
		return offered
	}
	return kept
}

// pair has a browser keep its secret, if that is a good one.
func (s *Server) pair(w http.ResponseWriter, r *http.Request) {
	var h hello
	if json.UnmarshalRead(http.MaxBytesReader(w, r.Body, protocol.LargestMessage), &h) != nil {
		http.Error(w, `the body must be {"secret": "..."}`, http.StatusBadRequest)
		return
	}
	secret := s.secretOf(r, h.Secret)
	if s.Gate(secret) == protocol.Nobody {
		http.Error(w, "that secret is mistyped or has been renewed", http.StatusForbidden)
		return
	}
	if secret != "" {
		http.SetCookie(w, s.cookie(secret, pairingLasts))
	}
	w.WriteHeader(http.StatusNoContent)
}

// unpair has a browser forget its secret.
func (s *Server) unpair(w http.ResponseWriter, _ *http.Request) {
	http.SetCookie(w, s.cookie("", -1))
	w.WriteHeader(http.StatusNoContent)
}
