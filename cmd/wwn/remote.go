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
	settings, err := f.settings()
	if err != nil {
		return nil, err
	}
	return connect(ctx, settings, role)
}

// connect connects to a running robot through the broker in its settings.
// If they name none, it connects in the given role to the robot's built-in broker on this machine.
func connect(ctx context.Context, settings configs.Settings, role protocol.Role) (*client.Listener, error) {
	if settings.Teacher.Broker.IsZero() {
		return connectBuiltIn(ctx, settings.ID, role)
	}
	robot, err := client.Listen(ctx, settings.Teacher.Broker, settings.ID)
	if client.IsRefusal(err) {
		err = fmt.Errorf("%w: give mqtt://USER:PASSWORD@HOST, where a built-in broker's password is a secret from wwn pair", err)
	}
	return robot, err
}

// connectBuiltIn connects to a robot's built-in broker, whose address and secrets are in the pairing file.
func connectBuiltIn(ctx context.Context, id protocol.ID, role protocol.Role) (*client.Listener, error) {
	path, err := pairingFile(id)
	if err != nil {
		return nil, err
	}
	record, _ := pairing.Read(path) // A file that cannot be read gives no address, which is reported below.
	host, port, err := net.SplitHostPort(record.Broker)
	if err != nil {
		if service.IsMe() {
			return nil, errors.New("the service has not started: run  sudo wwn setup  or read  journalctl -u wwn")
		}
		return nil, fmt.Errorf("no robot called %q runs here on its built-in broker: start it with wwn run, "+
			"or name another with --id (the demo's is demo), or its broker with --broker", string(id))
	}
	robot, err := client.Listen(ctx, session.Local(host, port, record.Secrets[role]), id)
	if err != nil {
		err = fmt.Errorf("robot %q does not seem to be running: %w", string(id), err)
	}
	return robot, err
}
