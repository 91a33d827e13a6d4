// Package loopback opens ports that only this machine can reach. The page and
// the broker ask for no secret, so they must not be on the network.
package loopback

import (
	"context"
	"fmt"
	"net"
	"strconv"
	"strings"
)

// Address is HOST:PORT with a loopback host. Without a host it is 127.0.0.1, and port 0 is any free port.
type Address string

func (a Address) resolve() (string, error) {
	host, port, err := net.SplitHostPort(string(a))
	if err == nil {
		_, err = strconv.ParseUint(port, 10, 16)
	}
	if err != nil {
		return "", fmt.Errorf("%q is not an address such as 127.0.0.1:8080", string(a))
	}
	if host == "" || strings.EqualFold(host, "localhost") {
		host = "127.0.0.1"
	}
	if !net.ParseIP(host).IsLoopback() {
		return "", fmt.Errorf("%q is not a loopback address, and anyone who reached it could see through the camera: use 127.0.0.1, and ssh -L from elsewhere", string(a))
	}
	return net.JoinHostPort(host, port), nil
}

// Check reports whether the address is well formed and on loopback.
func (a Address) Check() error {
	_, err := a.resolve()
	return err
}

// Listen opens the address. The empty one is the usual port if that is free, and otherwise any.
func (a Address) Listen(ctx context.Context, usual int) (net.Listener, error) {
	if a == "" {
		if l, err := Address(":"+strconv.Itoa(usual)).Listen(ctx, 0); err == nil {
			return l, nil
		}
		a = ":0"
	}
	address, err := a.resolve()
	if err != nil {
		return nil, err
	}
	return new(net.ListenConfig).Listen(ctx, "tcp", address)
}
