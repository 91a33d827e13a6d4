// Package session connects to an MQTT broker the way that both the robot and its teachers need.
package session

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/url"
	"os"
	"time"

	mqtt "github.com/eclipse/paho.mqtt.golang"

	"wwn/teacher/protocol"
)

// Options returns the options of a client that keeps connecting until it is
// told to disconnect. Subscriptions do not outlast a connection, so make them
// in the up callback. The down callback hears of each loss and each failed attempt.
func Options(a Address, clientID string, up mqtt.OnConnectHandler, down func(error)) (*mqtt.ClientOptions, error) {
	u, err := a.parse()
	if err != nil {
		return nil, err
	}
	options := mqtt.NewClientOptions().
		SetClientID(clientID).
		SetProtocolVersion(4).
		SetConnectRetry(true).
		SetConnectRetryInterval(time.Second).
		SetMaxReconnectInterval(2 * time.Second).
		SetConnectTimeout(5 * time.Second).
		SetWriteTimeout(5 * time.Second).
		SetKeepAlive(10 * time.Second).
		SetPingTimeout(5 * time.Second).
		SetMaxIncomingPacketSize(protocol.LargestPacket).
		SetOnConnectHandler(up).
		SetConnectionNotificationHandler(func(_ mqtt.Client, event mqtt.ConnectionNotification) {
			switch event := event.(type) {
			case mqtt.ConnectionNotificationBrokerFailed:
				down(event.Reason)
			case mqtt.ConnectionNotificationFailed:
				down(event.Reason)
			case mqtt.ConnectionNotificationLost:
				down(event.Reason)
			}
		})
	if path := u.Query().Get("ca"); path != "" {
		trusted, err := readCertificates(path)
		if err != nil {
			return nil, fmt.Errorf("the broker's CA file %s: %w", path, err)
		}
		options.SetTLSConfig(&tls.Config{RootCAs: trusted})
	}
	u.RawQuery = ""
	options.Servers = []*url.URL{u}
	return options, nil
}

// readCertificates reads a PEM file. Its errors leave out the path, which the caller gives.
func readCertificates(path string) (*x509.CertPool, error) {
	pem, err := os.ReadFile(path)
	if err != nil {
		return nil, cmp.Or(errors.Unwrap(err), err)
	}
	pool := x509.NewCertPool()
	if !pool.AppendCertsFromPEM(pem) {
		return nil, errors.New("it has no PEM certificate")
	}
	return pool, nil
}
