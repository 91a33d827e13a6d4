// Package session connects to an MQTT broker the way that both the robot and its teachers need.
package session

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"strings"
	"time"

	mqtt "github.com/eclipse/paho.mqtt.golang"

	"wwn/teacher/protocol"
)

// Address is a broker's URL, such as mqtt://user:password@host:1883. Scheme and port may be left out.
// With TLS, ?ca=FILE names the certificates to trust in place of the system's.
type Address string

// Local returns the address, with a password, of a broker on this machine that listens on the given host and port.
func Local(host, port, password string) Address {
	if net.ParseIP(host).IsUnspecified() {
		host = "127.0.0.1"
	}
	return Address((&url.URL{Scheme: "mqtt", User: url.UserPassword("wwn", password), Host: net.JoinHostPort(host, port)}).String())
}

var usualPorts = map[string]string{"mqtt": "1883", "tcp": "1883", "mqtts": "8883", "ssl": "8883", "tls": "8883", "ws": "80", "wss": "443"}

func (a Address) parse() (*url.URL, error) {
	text := string(a)
	if !strings.Contains(text, "://") {
		text = "mqtt://" + text
	}
	u, err := url.Parse(text) // whose errors quote the password
	if err != nil || u.Hostname() == "" || usualPorts[u.Scheme] == "" {
		return nil, errors.New("a broker is mqtt://HOST[:PORT] or mqtts://HOST[:PORT], with USER:PASSWORD@ before the host if it needs them")
	}
	if u.User == nil && strings.Contains(text, "@") { // it has passed for the host
		return nil, errors.New("in a broker's password, write # as %23, / as %2F and ? as %3F")
	}
	u.Host = net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), usualPorts[u.Scheme]))
	return u, nil
}

// Check reports whether the address can be dialled.
func (a Address) Check() error {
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

// Options returns the options of a client that keeps connecting until it is
// told to disconnect. Subscriptions do not outlast a connection, so make them
// in up. down hears of each loss and each failed attempt.
func Options(a Address, clientID string, up mqtt.OnConnectHandler, down func(error)) (*mqtt.ClientOptions, error) {
	u, err := a.parse()
	if err != nil {
		return nil, err
	}
	options := mqtt.NewClientOptions().SetClientID(clientID).SetProtocolVersion(4).
		SetConnectRetry(true).SetConnectRetryInterval(time.Second).SetMaxReconnectInterval(2 * time.Second).
		SetConnectTimeout(5 * time.Second).SetWriteTimeout(5 * time.Second).
		SetKeepAlive(10 * time.Second).SetPingTimeout(5 * time.Second).
		SetOnConnectHandler(up).
		SetConnectionNotificationHandler(func(_ mqtt.Client, news mqtt.ConnectionNotification) {
			switch news := news.(type) {
			case mqtt.ConnectionNotificationBrokerFailed:
				down(news.Reason)
			case mqtt.ConnectionNotificationFailed:
				down(news.Reason)
			case mqtt.ConnectionNotificationLost:
				down(news.Reason)
			}
		})
	if path := u.Query().Get("ca"); path != "" {
		trusted := x509.NewCertPool()
		if pem, err := os.ReadFile(path); err != nil || !trusted.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("the broker's CA file %s: %w", path, cmp.Or(errors.Unwrap(err), errors.New("it has no PEM certificate")))
		}
		options.SetTLSConfig(&tls.Config{RootCAs: trusted})
	}
	u.RawQuery = ""
	options.SetMaxIncomingPacketSize(protocol.LargestPacket).Servers = []*url.URL{u}
	return options, nil
}
