// Package broker is the MQTT broker that a robot runs when it is given none.
package broker

import (
	"crypto/rand"
	"log/slog"
	"net"
	"net/url"

	mqtt "github.com/mochi-mqtt/server/v2"
	"github.com/mochi-mqtt/server/v2/listeners"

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
	g := &guard{id: id, gate: gate, robot: rand.Text(), page: rand.Text()}
	if err := server.AddHook(g, nil); err != nil {
		return nil, err
	}
	if err := server.AddListener(listeners.NewNet("tcp", newPorter(l))); err != nil {
		return nil, err
	}
	here := *l.Addr().(*net.TCPAddr)
	if here.IP.IsUnspecified() {
		here.IP = net.IPv4(127, 0, 0, 1)
	}
	address := func(password string) session.Address {
		return session.Address((&url.URL{Scheme: "mqtt", User: url.UserPassword("wwn", password), Host: here.String()}).String())
	}
	return &Broker{server, address(g.robot), address(g.page)}, server.Serve()
}

// Close stops the broker and closes its listener.
func (b *Broker) Close() error { return b.server.Close() }
