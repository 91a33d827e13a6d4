package main

import (
	"context"
	"errors"
	"fmt"
	"net"

	"wwn/configs"
	"wwn/internal/host/pairing"
	"wwn/internal/host/service"
	"wwn/teacher/client"
	"wwn/teacher/protocol"
	"wwn/teacher/session"
)

func (f *robotFlags) connect(ctx context.Context, role protocol.Role) (*client.Listener, error) {
	s, err := f.settings()
	if err != nil {
		return nil, err
	}
	return connect(ctx, s, role)
}

// connect connects to a running robot: on its given broker, or else in a role on the one inside it on this machine.
func connect(ctx context.Context, s configs.Settings, role protocol.Role) (*client.Listener, error) {
	if s.Teacher.Broker.IsZero() {
		path, err := pairingFile(s.ID)
		if err != nil {
			return nil, err
		}
		record, _ := pairing.Read(path)
		host, port, err := net.SplitHostPort(record.Broker)
		if err != nil && service.IsMe() {
			return nil, errors.New("the service has not started: run  sudo wwn setup  or read  journalctl -u wwn")
		} else if err != nil {
			return nil, fmt.Errorf("no robot called %q runs here on its built-in broker: start it with wwn run, or name another with --id (the demo's is demo), or its broker with --broker", string(s.ID))
		}
		robot, err := client.Listen(ctx, session.Local(host, port, record.Secrets[role]), s.ID)
		if err != nil {
			err = fmt.Errorf("robot %q does not seem to be running: %w", string(s.ID), err)
		}
		return robot, err
	}
	robot, err := client.Listen(ctx, s.Teacher.Broker, s.ID)
	if client.IsRefusal(err) {
		err = fmt.Errorf("%w: give mqtt://USER:PASSWORD@HOST, where a built-in broker's password is a secret from wwn pair", err)
	}
	return robot, err
}
