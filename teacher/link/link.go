// Package link is the robot's end of the protocol. Nothing that the robot's loop calls here blocks.
package link

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	mqtt "github.com/eclipse/paho.mqtt.golang"

	"wwn/teacher/protocol"
	"wwn/teacher/session"
)

const (
	// queued is how many lessons may wait for the brain: many seconds of one on every frame.
	queued = 256
	// largestPacket is what the link will read at all. A larger one costs it the connection.
	largestPacket = 1 << 20
	farewell      = 500 * time.Millisecond
)

// Message is a lesson, or a request that the robot's loop must answer.
type Message struct {
	Verb string
	protocol.Lesson
}

// Link is a gobot connection to a broker.
type Link struct {
	name     string
	id       protocol.ID
	boot     string
	broker   session.Address
	pictures bool
	client   mqtt.Client
	troubled atomic.Bool // the broker's absence has been logged

	messages chan Message
	outbox
	previews previews

	stop    context.CancelFunc
	workers sync.WaitGroup
}

// New returns a link that is ready to connect. It publishes pictures only if told that it may.
func New(broker session.Address, id protocol.ID, pictures bool) (*Link, error) {
	l := &Link{
		name: "teacher", id: id, boot: rand.Text()[:10], broker: broker, pictures: pictures,
		messages: make(chan Message, queued), outbox: newOutbox(), previews: newPreviews(), stop: func() {},
	}
	// One client id for all boots, so that a dead boot's will cannot follow a live one's "online".
	options, err := session.Options(broker, "wwn-"+string(id), l.up, l.down)
	if err != nil {
		return nil, err
	}
	options.SetWill(id.Topic(protocol.TopicAvailable), protocol.Offline, 1, true).SetMaxIncomingPacketSize(largestPacket)
	l.client = mqtt.NewClient(options)
	return l, nil
}

// Name implements gobot's Connection.
func (l *Link) Name() string { return l.name }

// SetName implements gobot's Connection.
func (l *Link) SetName(name string) { l.name = name }

// Connect starts connecting, and does not wait: the robot works without its broker.
func (l *Link) Connect() error {
	ctx, stop := context.WithCancel(context.Background())
	l.stop = stop
	l.workers.Go(func() { l.send(ctx) })
	l.workers.Go(func() { l.encode(ctx) })
	l.client.Connect()
	return nil
}

// Finalize says goodbye, which a clean disconnect would not, and disconnects.
func (l *Link) Finalize() error {
	l.stop()
	said := make(chan struct{})
	go func() {
		defer close(said)
		l.workers.Wait()
		if l.client.IsConnectionOpen() {
			l.client.Publish(l.id.Topic(protocol.TopicAvailable), 1, true, protocol.Offline).WaitTimeout(farewell)
		}
	}()
	select {
	case <-said:
	case <-time.After(farewell):
	}
	l.client.Disconnect(uint(farewell.Milliseconds()))
	return nil
}

// Messages returns the lessons and requests that await an answer.
func (l *Link) Messages() <-chan Message { return l.messages }

func (l *Link) up(client mqtt.Client) {
	if l.troubled.Swap(false) {
		slog.Info("the broker answers", "broker", l.broker.String())
	}
	topics := map[string]byte{l.id.Topic(protocol.TopicLesson): 1, l.id.Topic(protocol.TopicRequest + "+"): 1}
	client.SubscribeMultiple(topics, l.receive).WaitTimeout(5 * time.Second)
	l.stateChanged()
	client.Publish(l.id.Topic(protocol.TopicAvailable), 1, true, protocol.Online)
}

func (l *Link) down(err error) {
	if !l.troubled.Swap(true) {
		slog.Warn("no broker; the robot goes on, and keeps trying", "broker", l.broker.String(), "cause", err)
	}
}

// receive runs on paho's one goroutine for messages, so it only parses and queues.
func (l *Link) receive(_ mqtt.Client, in mqtt.Message) {
	if in.Retained() { // an old command, from the broker's store
		return
	}
	m := Message{Verb: in.Topic()[strings.LastIndexByte(in.Topic(), '/')+1:]}
	var err error
	m.Lesson, err = protocol.Parse(m.Verb, in.Payload())
	switch {
	case err != nil:
	case m.Boot != "" && m.Boot != l.boot:
		err = errors.New("the robot has restarted since that frame")
	case m.Verb == protocol.VerbWatch:
		err = l.watch()
	default:
		select {
		case l.messages <- m:
			return
		default:
			err = fmt.Errorf("the robot is busy: %d lessons are waiting", queued)
		}
	}
	l.Respond(m.Verb, m.Answer(err))
}
