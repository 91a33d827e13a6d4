package broker

import "sync"

// These limit the retained messages of clients other than the robot, since those are held in the robot's memory.
const (
	mostRetained      = 2000
	mostRetainedBytes = 8 << 20
)

// retained counts the messages that clients have had retained.
type retained struct {
	mu    sync.Mutex
	sizes map[string]int // sizes has the size of each topic's message.
	total int
}

// makeRoom reports whether a message may be retained, and if so counts it. An empty one deletes what was there.
func (r *retained) makeRoom(topic string, payload []byte) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	oldSize, isThere := r.sizes[topic]
	if len(payload) == 0 {
		r.total -= oldSize
		delete(r.sizes, topic)
		return true
	}
	size := len(topic) + len(payload)
	if r.total-oldSize+size > mostRetainedBytes || !isThere && len(r.sizes) == mostRetained {
		return false
	}
	if r.sizes == nil {
		r.sizes = map[string]int{}
	}
	r.sizes[topic] = size
	r.total += size - oldSize
	return true
}
