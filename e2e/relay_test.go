package e2e

import (
	"net"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// relay is a poor network between clients and a local port. It delays everything, and can stall or lose the answers.
type relay struct {
	net.Listener
	flowing sync.RWMutex // It is held for as long as the relay stalls.
	isDeaf  atomic.Bool  // What the server sends is lost, and a connection that has lost some is cut at its next use.
}

func newRelay(t *testing.T, port string, delay time.Duration) *relay {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { l.Close() })
	r := &relay{Listener: l}
	go func() {
		for near, err := l.Accept(); err == nil; near, err = l.Accept() {
			far, err := net.Dial("tcp", "127.0.0.1:"+port)
			if err != nil {
				near.Close()
				continue
			}
			go r.carry(far, near, delay, new(atomic.Bool))
			go r.carry(near, far, delay, &r.isDeaf)
		}
	}()
	return r
}

func (r *relay) page() string { return "http://" + r.Addr().String() + "/" }

// stall holds everything back until the returned function is called.
func (r *relay) stall() (resume func()) {
	r.flowing.Lock()
	return r.flowing.Unlock
}

func (r *relay) carry(to, from net.Conn, delay time.Duration, loses *atomic.Bool) {
	type chunk struct {
		data []byte
		due  time.Time
	}
	chunks := make(chan chunk, 1<<12)
	go func() {
		defer to.Close()
		for c := range chunks {
			time.Sleep(time.Until(c.due))
			r.flowing.RLock()
			_, _ = to.Write(c.data)
			r.flowing.RUnlock()
		}
	}()
	defer close(chunks)
	for hasLost := false; ; {
		data := make([]byte, 1<<16)
		n, err := from.Read(data)
		switch {
		case err != nil:
			return
		case loses.Load():
			hasLost = true
		case hasLost:
			return
		default:
			chunks <- chunk{data[:n], time.Now().Add(delay)}
		}
	}
}
