package broker

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"time"

	"github.com/mochi-mqtt/server/v2/packets"
	"golang.org/x/net/netutil"

	"wwn/teacher/protocol"
)

// Without these limits, the broker would wait for ever for a first packet, and allocate whatever size a packet claims.
const (
	connectTimeout = 10 * time.Second
	largestConnect = 4096
	largestPacket  = 2_000_000 // largestPacket is Mosquitto's limit too. Only the robot's own packets and uploads may pass it.
)

var errTooLarge = errors.New("a packet is too large")

// listener accepts a limited number of connections, each of which checks the size of its packets.
type listener struct{ net.Listener }

func newListener(l net.Listener) listener { return listener{netutil.LimitListener(l, mostClients)} }

func (l listener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	_ = conn.SetDeadline(time.Now().Add(connectTimeout)) // If the connection is closed already, the first read says so.
	return &connection{Conn: conn, in: bufio.NewReader(conn), largest: largestConnect}, nil
}

// connection gives the broker a client's packets one at a time, and looks at the size of each first.
type connection struct {
	net.Conn
	in     *bufio.Reader
	packet io.LimitedReader // packet is what is left of the packet that is being read.

	// hiddenPacketID is the id of the latest SUBSCRIBE, which packetIDs keeps from the broker.
	hiddenPacketID uint16

	// The guard sets the fields below when it admits the client.
	largest       int64
	hasProperties bool                    // hasProperties means that the client speaks MQTT 5.
	mayUpload     func(topic string) bool // mayUpload is nil until the client is admitted.
	divert        divert
}

// Read implements [io.Reader].
func (c *connection) Read(p []byte) (int, error) {
	if c.packet.N == 0 {
		if err := c.nextPacket(); err != nil {
			return 0, err
		}
	}
	return c.packet.Read(p)
}

func (c *connection) nextPacket() error {
	kind, err := c.in.ReadByte()
	if err != nil {
		return err
	}
	length, err := binary.ReadUvarint(c.in) // MQTT writes lengths as Go writes varints.
	if err != nil {
		return err
	}
	rest := io.LimitedReader{R: c.in, N: int64(min(length, protocol.LargestPacket+1))}
	if rest.N > c.largest {
		isPublish := kind>>4 == packets.Publish
		if rest.N > protocol.LargestPacket || !isPublish || c.mayUpload == nil {
			return errTooLarge
		}
		shorter, err := c.divertUpload(kind, &rest)
		if err != nil {
			return err
		}
		rest = io.LimitedReader{R: bytes.NewReader(shorter), N: int64(len(shorter))}
	}
	head := binary.AppendUvarint([]byte{kind}, uint64(rest.N))
	c.packet = io.LimitedReader{R: io.MultiReader(bytes.NewReader(head), rest.R), N: int64(len(head)) + rest.N}
	return nil
}

// divertUpload reads the rest of a large PUBLISH packet, which must be an upload that the client may make.
// It diverts the file, and returns the same bytes with a short payload in the file's place.
func (c *connection) divertUpload(kind byte, rest *io.LimitedReader) ([]byte, error) {
	// The topic comes first, after two bytes of length. Then come a packet id above QoS 0, and properties in MQTT 5.
	const longestHeader = 1024
	first, err := c.in.Peek(longestHeader)
	if err != nil {
		return nil, err
	}
	size := 2 + int(binary.BigEndian.Uint16(first))
	if size > longestHeader/2 || !c.mayUpload(string(first[2:size])) {
		return nil, errTooLarge
	}
	qos := (kind >> 1) & 3
	if qos > 0 {
		size += 2
	}
	if c.hasProperties {
		length, digits := binary.Uvarint(first[size:])
		if digits <= 0 || length > longestHeader {
			return nil, errTooLarge
		}
		size += digits + int(length)
	}
	header := make([]byte, size)
	if _, err := io.ReadFull(rest, header); err != nil {
		return nil, err
	}
	_ = c.SetDeadline(time.Now().Add(transferTimeout)) // The broker sets its own deadline again before the next packet.
	payload, err := c.divert(rest, rest.N)
	return append(header, payload...), err
}
