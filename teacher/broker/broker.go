// Package broker is the MQTT broker that a robot runs when it is given none.
package broker

import (
	"log/slog"
	"net"

	mqtt "github.com/mochi-mqtt/server/v2"
	"github.com/mochi-mqtt/server/v2/hooks/auth"
	"github.com/mochi-mqtt/server/v2/listeners"
)

const (
	largestPacket = 4 << 20 // a preview of the largest frame fits
	mostClients   = 128
	// mostPending bounds the messages that wait for a slow client. Further ones are dropped, and do not go stale.
	mostPending = 512
)

// Broker is a running broker.
type Broker struct{ server *mqtt.Server }

// Serve starts a broker that admits anyone who can reach the listener.
func Serve(l net.Listener) (*Broker, error) {
	limits := mqtt.NewDefaultServerCapabilities()
	limits.MaximumPacketSize, limits.MaximumClients, limits.MaximumClientWritesPending = largestPacket, mostClients, mostPending
	limits.MaximumMessageExpiryInterval = 0 // retained state lasts as long as the robot does
	server := mqtt.New(&mqtt.Options{Capabilities: limits, Logger: slog.New(slog.DiscardHandler)})
	if err := server.AddHook(&auth.AllowHook{}, nil); err != nil {
		return nil, err
	}
	if err := server.AddListener(listeners.NewNet("tcp", l)); err != nil {
		return nil, err
	}
	return &Broker{server}, server.Serve()
}

// Close stops the broker and closes its listener.
func (b *Broker) Close() error { return b.server.Close() }
