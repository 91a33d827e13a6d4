package link

import (
	"crypto/sha256"
	"sync"
	"time"

	"wwn/teacher/protocol"
)

// receipts remembers recent messages and their responses, so that a duplicate acts once.
type receipts struct {
	mu   sync.Mutex
	ring [4 * mostWaiting]*receipt
	next int
}

type receipt struct {
	digest   [sha256.Size]byte
	at       time.Time
	response *protocol.Response // nil until it is answered
}

// note returns a receipt for a message. For a duplicate it returns none, and the first response if there is one yet.
func (r *receipts) note(digest [sha256.Size]byte, known bool) (*receipt, *protocol.Response) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, old := range r.ring {
		if known && old != nil && old.digest == digest && time.Since(old.at) < protocol.DuplicateWithin {
			return nil, old.response
		}
	}
	fresh := &receipt{digest: digest, at: time.Now()}
	r.ring[r.next], r.next = fresh, (r.next+1)%len(r.ring)
	return fresh, nil
}

// answer records a response. A refusal is forgotten, so that the same message may be tried again.
func (r *receipts) answer(to *receipt, response protocol.Response) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if to.response = &response; response.Err() != nil {
		to.at = time.Time{}
	}
}
