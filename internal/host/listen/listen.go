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

// Open listens on the address. The empty one is the usual address if that is free. Otherwise
// it is the next free port on that host, so that a second robot's links last from one run to the next.
func (a Address) Open(ctx context.Context, usual Address) (net.Listener, error) {
	if a == "" {
		const neighbours = 10
		host, first, _ := net.SplitHostPort(string(usual))
		port, _ := strconv.Atoi(first)
		for next := range neighbours {
			if l, err := Address(net.JoinHostPort(host, strconv.Itoa(port+next))).Open(ctx, ""); err == nil {
				if next > 0 {
					slog.Info("the usual port is taken", "usual", port, "used", port+next)
				}
				return l, nil
			}
		}
		a = Address(net.JoinHostPort(host, "0"))
	}
	return new(net.ListenConfig).Listen(ctx, "tcp", string(a))
}

// IsLocal reports whether only this machine can reach a listener.
func IsLocal(l net.Listener) bool { return l.Addr().(*net.TCPAddr).IP.IsLoopback() }
