// Package listen opens the ports of the page and the built-in broker.
package listen

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"strconv"
)

// Address is HOST:PORT. Without a host it is every interface, and port 0 is any free port.
type Address string

// Check reports whether the address is well formed.
func (a Address) Check() error {
	_, port, err := net.SplitHostPort(string(a))
	if err == nil {
		_, err = strconv.ParseUint(port, 10, 16)
	}
	if err != nil {
		return fmt.Errorf("%q is not an address such as 127.0.0.1:8080 or :8080", string(a))
	}
	return nil
}

// Open listens on the address. An empty address means the usual one if that is free. Otherwise it means
// the next free port on that host, so that a second robot's links last from one run to the next.
func (a Address) Open(ctx context.Context, usual Address) (net.Listener, error) {
	if a == "" {
		return listenNear(ctx, usual)
	}
	return listenTCP(ctx, string(a))
}

// portsTried is how many ports are tried in order before any free one is taken.
// It bounds both the search and the number of robots on a machine that keep their links.
const portsTried = 10

// listenNear listens on the first free port from the usual one up, or failing that on any free port.
func listenNear(ctx context.Context, usual Address) (net.Listener, error) {
	host, portText, _ := net.SplitHostPort(string(usual))
	usualPort, _ := strconv.Atoi(portText)
	for port := usualPort; port < usualPort+portsTried; port++ {
		listener, err := listenTCP(ctx, net.JoinHostPort(host, strconv.Itoa(port)))
		if err != nil {
			continue
		}
		if port != usualPort {
			slog.Info("the usual port is taken", "usual", usualPort, "used", port)
		}
		return listener, nil
	}
	return listenTCP(ctx, net.JoinHostPort(host, "0"))
}

func listenTCP(ctx context.Context, address string) (net.Listener, error) {
	return new(net.ListenConfig).Listen(ctx, "tcp", address)
}

// IsLocal reports whether only this machine can reach a listener.
func IsLocal(l net.Listener) bool { return l.Addr().(*net.TCPAddr).IP.IsLoopback() }
