// Package brokertest runs the built-in broker and a robot's link on loopback, for tests that play the engine.
package brokertest

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"net"
	"os"
	"testing"
	"time"

	mqtt "github.com/eclipse/paho.mqtt.golang"
	"github.com/stretchr/testify/require"

	"wwn/teacher/broker"
	"wwn/teacher/link"
	"wwn/teacher/protocol"
	"wwn/teacher/session"
)

const (
	// ID is the id of every test's robot.
	ID protocol.ID = "robot"
	// Boot is the boot of every test's robot.
	Boot = "boot"
	// Timeout is how long a test waits for something before it fails.
	Timeout = 4 * time.Second
)

// Gate takes the name of a role as its secret.
func Gate(secret string) protocol.Role {
	var role protocol.Role
	if err := role.UnmarshalText([]byte(secret)); err != nil {
		return protocol.Nobody
	}
	return role
}

// Terms returns a link's terms. They store uploads in a folder, and refuse one that begins with "bad".
func Terms(folder string) link.Terms {
	receive := func(first []byte, _ int64) (*os.File, error) {
		if bytes.HasPrefix(first, []byte("bad")) {
			return nil, errors.New("it is not a brain")
		}
		return os.CreateTemp(folder, "upload")
	}
	return link.Terms{ID: ID, Boot: Boot, Receive: receive}
}

// Robot is a link on a broker, with no engine behind it.
type Robot struct {
	*link.Link
	Engine  protocol.Subscriber // Engine is how the test tells the link what an engine would.
	Host    string              // Host is the broker's host and port.
	Uploads string              // Uploads is the folder that holds uploaded files.
	t       *testing.T
}

// Listen returns a listener on a free loopback port.
func Listen(t *testing.T) net.Listener {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	return listener
}

// Start returns a robot that is online on the built-in broker until the test ends.
func Start(t *testing.T, gate protocol.Gate) *Robot {
	t.Helper()
	listener := Listen(t)
	uploads := t.TempDir()
	server, robotLink, err := broker.ServeRobot(listener, gate, Terms(uploads))
	require.NoError(t, err)
	t.Cleanup(func() { _ = server.Close() })
	robot := Connect(t, robotLink, listener.Addr().String())
	robot.Uploads = uploads
	return robot
}

// Connect connects a link to its broker, which is at the given host and port, and waits until it is online.
func Connect(t *testing.T, robotLink *link.Link, host string) *Robot {
	t.Helper()
	inspect := func() (protocol.Attention, error) { return protocol.Attention{Frame: 7}, nil }
	robot := &Robot{Link: robotLink, Engine: robotLink.Subscriber(inspect), Host: host, t: t}
	robot.Engine.State(protocol.State{Boot: Boot})
	observer := Join(t, host, "viewer", ID.Topic(protocol.TopicAvailable))
	require.NoError(t, robotLink.Connect())
	t.Cleanup(func() { _ = robotLink.Finalize() })
	require.Equal(t, protocol.Online, string(observer.Next().Payload()))
	return robot
}

// Address returns the broker's address with a password.
func (r *Robot) Address(password string) session.Address {
	return session.NewAddress("me:" + password + "@" + r.Host)
}

// NextCall waits for the next call that the link has for its engine.
func (r *Robot) NextCall() protocol.Call {
	r.t.Helper()
	return Receive(r.t, r.Calls())
}

// AcceptUpload waits for an upload, checks its content, and responds that it is done.
func (r *Robot) AcceptUpload(want []byte) {
	r.t.Helper()
	call := r.NextCall()
	got, err := io.ReadAll(call.Upload)
	require.NoError(r.t, err)
	require.True(r.t, bytes.Equal(want, got), "the engine got another file than was sent")
	call.Respond(call.Answer(nil))
}

// ServeDownload waits for a request to download, and then delivers a file and responds in the background.
func (r *Robot) ServeDownload(file []byte) {
	r.t.Helper()
	call := r.NextCall()
	go func() { call.Respond(call.Answer(call.Deliver(r.t.Context(), bytes.NewReader(file)))) }()
}

// File returns random bytes that stand for a brain file.
func File(size int) []byte {
	file := make([]byte, size)
	rand.Read(file)
	copy(file, "brain")
	return file
}

// Receive waits for a value from a channel, and fails the test if none comes.
func Receive[T any](t *testing.T, from <-chan T) T {
	t.Helper()
	var value T
	select {
	case value = <-from:
	case <-time.After(Timeout):
		t.Fatalf("no %T came within %v", value, Timeout)
	}
	return value
}

// Peer is a plain MQTT client that does not reconnect.
type Peer struct {
	mqtt.Client
	Lost     chan error // Lost gets the reason when the connection is lost.
	messages chan mqtt.Message
	t        *testing.T
}

// Options returns the options of a peer, for a test to change before it calls Dial.
func Options(host, password string) *mqtt.ClientOptions {
	options := mqtt.NewClientOptions().AddBroker(host).SetProtocolVersion(4).SetAutoReconnect(false)
	return options.SetClientID(rand.Text()).SetUsername("me").SetPassword(password)
}

// Dial connects a peer until the test ends, or returns the broker's refusal.
func Dial(t *testing.T, options *mqtt.ClientOptions) (*Peer, error) {
	peer := &Peer{Lost: make(chan error, 1), messages: make(chan mqtt.Message, 4096), t: t}
	options.SetConnectionLostHandler(func(_ mqtt.Client, err error) { peer.Lost <- err })
	options.SetDefaultPublishHandler(func(_ mqtt.Client, m mqtt.Message) { peer.messages <- m })
	peer.Client = mqtt.NewClient(options)
	t.Cleanup(func() { peer.Disconnect(100) })
	token := peer.Connect()
	Receive(t, token.Done())
	return peer, token.Error()
}

// Join returns a peer that is connected and has subscribed to the given topic filters.
func Join(t *testing.T, host, password string, filters ...string) *Peer {
	t.Helper()
	peer, err := Dial(t, Options(host, password))
	require.NoError(t, err)
	for _, filter := range filters {
		Receive(t, peer.Subscribe(filter, 0, nil).Done())
	}
	return peer
}

// Send publishes a string or bytes as the message of a verb.
func (p *Peer) Send(verb string, payload any) {
	p.Publish(ID.Topic(protocol.TopicOf(verb)), 0, false, payload)
}

// Sync waits until the broker has handled all that the peer has published.
func (p *Peer) Sync() {
	p.t.Helper()
	// The client writes its publications in order, but lets an UNSUBSCRIBE overtake any that it has not written yet.
	Receive(p.t, p.Publish("sync", 0, false, "").Done())
	token := p.Unsubscribe("sync")
	Receive(p.t, token.Done())
	require.NoError(p.t, token.Error())
}

// Next waits for the next message from the peer's subscriptions.
func (p *Peer) Next() mqtt.Message {
	p.t.Helper()
	return Receive(p.t, p.messages)
}

// Response waits for the next message, which must be a response.
func (p *Peer) Response() protocol.Response {
	p.t.Helper()
	message := p.Next()
	require.Contains(p.t, message.Topic(), protocol.TopicResponse)
	var response protocol.Response
	require.NoError(p.t, json.Unmarshal(message.Payload(), &response))
	return response
}
