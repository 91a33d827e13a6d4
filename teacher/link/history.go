package link

import (
	"crypto/sha256"
	"sync"
	"time"

	"wwn/teacher/protocol"
)

// history remembers recent messages and their responses, so that a duplicate acts once.
type history struct {
	mu   sync.Mutex
	ring [4 * mostWaiting]*historyEntry
	next int
}

type historyEntry struct {
	digest   [sha256.Size]byte
	at       time.Time
	response *protocol.Response // response is nil until the message is answered.
}

// add records a message and returns its entry. For a duplicate it returns no entry, and the first response if there is one yet.
func (h *history) add(digest [sha256.Size]byte, mayBeDuplicate bool) (*historyEntry, *protocol.Response) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, old := range h.ring {
		if mayBeDuplicate && old != nil && old.digest == digest && time.Since(old.at) < protocol.DuplicateWithin {
			return nil, old.response
		}
	}
	entry := &historyEntry{digest: digest, at: time.Now()}
	h.ring[h.next] = entry
	h.next = (h.next + 1) % len(h.ring)
	return entry, nil
}

// setResponse records a message's response. A refusal is forgotten, so that the same message may be tried again.
func (h *history) setResponse(entry *historyEntry, response protocol.Response) {
	h.mu.Lock()
	defer h.mu.Unlock()
	entry.response = &response
	if response.Err() != nil {
		entry.at = time.Time{}
	}
}
