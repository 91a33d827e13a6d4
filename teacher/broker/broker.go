// Package broker is the MQTT broker that a robot runs when it is given none.
package broker

import (
	"crypto/rand"
	"log/slog"
	"net"

	mqtt "github.com/mochi-mqtt/server/v2"
	"github.com/mochi-mqtt/server/v2/listeners"

	"wwn/internal/secret"
	"wwn/teacher/protocol"
	"wwn/teacher/session"
)

const (
	mostClients = 128
	// mostPending bounds the messages that wait for a slow client. Further ones are dropped, and do not go stale.
	mostPending = 512
)

// Broker is a running broker for one robot.
type Broker struct {
	server *mqtt.Server
	// Robot and Page are the addresses for this process's own clients. Their passwords last as long as it does.
	Robot, Page session.Address
}

// Serve starts a broker. A client's password is its secret, and its role decides what it may send and receive.
func Serve(l net.Listener, id protocol.ID, gate protocol.Gate) (*Broker, error) {
	limits := mqtt.NewDefaultServerCapabilities()
	limits.MaximumPacketSize, limits.MaximumClientWritesPending = protocol.LargestPacket, mostPending
	limits.MaximumMessageExpiryInterval = 0 // retained state lasts as long as the robot does
	limits.MaximumSessionExpiryInterval = 0 // and nothing is kept for a client that has gone
	server := mqtt.New(&mqtt.Options{Capabilities: limits, Logger: slog.New(slog.DiscardHandler)})
	g := &guard{id: id, gate: gate, robot: secret.New(rand.Text()), page: secret.New(rand.Text())}
	if err := server.AddHook(g, nil); err != nil {
		return nil, err
	}
	if err := server.AddListener(listeners.NewNet("tcp", newPorter(l))); err != nil {
		return nil, err
	}
	host, port, err := net.SplitHostPort(l.Addr().String())
	if err != nil {
		return nil, err
	}
	return &Broker{server, session.Local(host, port, g.robot), session.Local(host, port, g.page)}, server.Serve()
}

// Close stops the broker and closes its listener.
func (b *Broker) Close() error { return b.server.Close() }
