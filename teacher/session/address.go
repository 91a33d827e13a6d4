package session

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"

	"wwn/internal/secret"
)

// Address is a broker's URL, such as mqtt://user:password@host:1883. Scheme and port may be left out.
// With TLS, ?ca=FILE names the certificates to trust in place of the system's.
// It prints without its user and password.
type Address struct{ secret.Text }

// NewAddress returns the address that a text gives.
func NewAddress(text string) Address { return Address{secret.New(text)} }

// Local returns the address, with a password, of a broker on this machine that listens on the given host and port.
func Local(host, port string, password secret.Text) Address {
	if net.ParseIP(host).IsUnspecified() {
		host = "127.0.0.1"
	}
	address := url.URL{Scheme: "mqtt", User: url.UserPassword("wwn", password.Reveal()), Host: net.JoinHostPort(host, port)}
	return NewAddress(address.String())
}

var defaultPorts = map[string]string{
	"mqtt": "1883", "tcp": "1883",
	"mqtts": "8883", "ssl": "8883", "tls": "8883",
	"ws": "80", "wss": "443",
}

var errForm = errors.New("a broker is mqtt://HOST[:PORT] or mqtts://HOST[:PORT], " +
	"with USER:PASSWORD@ before the host if it needs them")

func (a Address) parse() (*url.URL, error) {
	text := a.Reveal()
	scheme, _, _ := strings.Cut(text, ":/")
	hasScheme := strings.Contains(text, "://") || defaultPorts[strings.ToLower(scheme)] != ""
	if !hasScheme {
		text = "mqtt://" + text
	}
	parts, err := secret.ParseURL(secret.New(text))
	if errors.Is(err, secret.ErrAmbiguous) {
		return nil, fmt.Errorf("the broker's address cannot be used: %w", err)
	}
	if err != nil {
		return nil, errForm
	}
	u, err := url.Parse(parts.Reveal()) // The errors of url.Parse quote the password, so they are not passed on.
	if err != nil || u.Hostname() == "" || defaultPorts[u.Scheme] == "" {
		return nil, errForm
	}
	u.Host = net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), defaultPorts[u.Scheme]))
	return u, nil
}

// Check reports an address that is given and cannot be dialled.
func (a Address) Check() error {
	if a.IsZero() {
		return nil
	}
	_, err := a.parse()
	return err
}

// String returns the address without its user and password.
func (a Address) String() string {
	u, err := a.parse()
	if err != nil {
		return "the broker"
	}
	return u.Scheme + "://" + u.Host
}
