package main

import (
	"context"
	"fmt"
	"net"
	"net/url"

	"wwn/configs"
	"wwn/internal/pairing"
	"wwn/teacher/client"
	"wwn/teacher/protocol"
	"wwn/teacher/session"
)

// follow connects to a running robot: on the given broker, or else on the one inside it on this machine.
func (f robotFlags) follow(ctx context.Context) (*client.Follower, error) {
	s := configs.Defaults()
	if err := f.apply(&s); err != nil {
		return nil, err
	}
	if s.Teacher.Broker == "" {
		path, err := pairingFile(s.ID)
		if err != nil {
			return nil, err
		}
		record, _ := pairing.Read(path)
		host, port, err := net.SplitHostPort(record.Broker)
		if err != nil {
			return nil, fmt.Errorf("no robot called %q has run here with a broker of its own: give --id or --broker", string(s.ID))
		}
		if net.ParseIP(host).IsUnspecified() {
			host = "127.0.0.1"
		}
		address := url.URL{Scheme: "mqtt", User: url.UserPassword("wwn", record.Secrets[protocol.Teacher]), Host: net.JoinHostPort(host, port)}
		s.Teacher.Broker = session.Address(address.String())
	}
	return client.Follow(ctx, s.Teacher.Broker, s.ID)
}
