// Package broker is the MQTT broker that a robot runs when it is given none.
package broker

import (
	"crypto/rand"
	"io"
	"log/slog"
	"net"

	mqtt "github.com/mochi-mqtt/server/v2"
	"github.com/mochi-mqtt/server/v2/listeners"
	"github.com/mochi-mqtt/server/v2/packets"

	"wwn/internal/secret"
	"wwn/teacher/link"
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
	guard  *guard
	// Page is the address for this process's own teachers. Its password lasts as long as the process does.
	Page session.Address
}

// divert takes an uploaded file that is too large to hold in memory, and returns the payload to deliver in its place.
type divert func(file io.Reader, size int64) (payload []byte, err error)

// ServeRobot starts a broker, and returns it with the robot's link to it. A client's password is its secret, and
// its role decides what it may send and receive. So pictures and the owner's commands are allowed, whatever the terms say.
func ServeRobot(l net.Listener, gate protocol.Gate, terms link.Terms) (*Broker, *link.Link, error) {
	host, port, err := net.SplitHostPort(l.Addr().String())
	if err != nil {
		return nil, nil, err
	}
	g := &guard{id: terms.ID, gate: gate, robotPassword: secret.New(rand.Text()), pagePassword: secret.New(rand.Text())}
	b := &Broker{server: newServer(), guard: g, Page: session.Local(host, port, g.pagePassword)}

	terms.Broker = session.Local(host, port, g.robotPassword)
	terms.Stream = b.stream
	terms.Pictures = true
	terms.OwnerCommands = true
	robot, err := link.New(terms)
	if err != nil {
		return nil, nil, err
	}
	g.divert = robot.Divert
	if err := b.server.AddHook(g, nil); err != nil {
		return nil, nil, err
	}
	if err := b.server.AddHook(new(packetIDs), nil); err != nil {
		return nil, nil, err
	}
	tcp := serverListener{Net: listeners.NewNet("tcp", newListener(l)), server: b.server}
	if err := b.server.AddListener(tcp); err != nil {
		return nil, nil, err
	}
	return b, robot, b.server.Serve()
}

func newServer() *mqtt.Server {
	limits := mqtt.NewDefaultServerCapabilities()
	limits.MaximumPacketSize = protocol.LargestPacket
	limits.MaximumClientWritesPending = mostPending
	limits.MaximumMessageExpiryInterval = 0 // Retained state lasts as long as the robot does.
	limits.MaximumSessionExpiryInterval = 0 // Nothing is kept for a client that has gone.
	return mqtt.New(&mqtt.Options{Capabilities: limits, Logger: slog.New(slog.DiscardHandler)})
}

// serverListener works round a deadlock in mochi-mqtt 2.7.9. When mochi closes a listener, Clients.GetByListener
// takes a read lock twice, and waits for ever if a client leaves between the two.
type serverListener struct {
	*listeners.Net
	server *mqtt.Server
}

// Close closes the listener, and disconnects the clients itself in place of the function that mochi gives.
func (l serverListener) Close(listeners.CloseFn) {
	l.Net.Close(func(string) {
		for _, client := range l.server.Clients.GetAll() {
			if !client.Closed() {
				_ = l.server.DisconnectClient(client, packets.ErrServerShuttingDown) // The error only repeats the reason.
			}
		}
	})
}

// Close stops the broker and closes its listener.
func (b *Broker) Close() error { return b.server.Close() }
