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
