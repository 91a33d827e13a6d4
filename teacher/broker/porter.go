package broker

import (
	"bufio"
	"encoding/binary"
	"errors"
	"net"
	"time"

	"golang.org/x/net/netutil"
)

// Before a client has shown a secret, it gets this much.
const (
	largestConnect = 4096
	connectWithin  = 10 * time.Second
)

// porter bounds what a stranger can cost. The broker would wait for ever for a
// first packet, and set aside whatever size that claims.
type porter struct{ net.Listener }

func newPorter(l net.Listener) porter { return porter{netutil.LimitListener(l, mostClients)} }

func (p porter) Accept() (net.Conn, error) {
	conn, err := p.Listener.Accept()
	if err != nil {
		return nil, err
	}
	_ = conn.SetDeadline(time.Now().Add(connectWithin)) // if it is closed already, the first read says so
	return &stranger{Conn: conn, in: bufio.NewReaderSize(conn, 16)}, nil
}

type stranger struct {
	net.Conn
	in      *bufio.Reader
	checked bool
}

func (s *stranger) Read(p []byte) (int, error) {
	if !s.checked {
		head, err := s.in.Peek(5) // the type and the length, which MQTT writes as a varint
		if err != nil {
			return 0, err
		}
		if length, n := binary.Uvarint(head[1:]); n <= 0 || length > largestConnect {
			return 0, errors.New("the first packet is too large")
		}
		s.checked = true
	}
	return s.in.Read(p)
}
