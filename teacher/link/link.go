// Package link is the robot's end of the protocol. It is an engine's adapter for MQTT, and never blocks that.
package link

import (
	"context"
	"io"
	"log/slog"
	"os"
	"sync"
	"sync/atomic"
	"time"

	mqtt "github.com/eclipse/paho.mqtt.golang"

	"wwn/scene"
	"wwn/teacher/hass"
	"wwn/teacher/protocol"
	"wwn/teacher/session"
)

const (
	// mostWaiting is how many lessons may wait for the brain: many seconds of one on every frame.
	mostWaiting = 256
	// mostWaitingUploads is the same for brain files, which are large.
	mostWaitingUploads = 16
	// farewell is how long a robot that is stopping waits for its broker.
	farewell = 500 * time.Millisecond
)

// Terms say which robot a link is, and what it allows on its broker.
type Terms struct {
	Broker        session.Address
	ID            protocol.ID
	Boot          string // Boot is the engine's name for this run of the robot.
	Pictures      bool   // previews, thumbnails, attention and brain files may go out
	OwnerCommands bool   // act
	HomeAssistant bool   // is told of the robot
	Snapshots     bool   // go out for it, whether or not anyone watches, if Pictures allows

	// Receive returns a file in which to keep an upload that begins with the given bytes, or the reason for refusing it.
	Receive func(first []byte, size int64) (*os.File, error)
	// Stream, if set, publishes a large payload without holding it in memory. Only a broker in the same process can.
	Stream func(ctx context.Context, topic string, payload io.WriterTo, size int64) error
}

// Link is a gobot connection to a broker.
type Link struct {
	Terms
	name      string
	client    mqtt.Client
	troubled  atomic.Bool // the broker's absence has been logged
	twin      twin
	sizes     sizes
	oversized atomic.Pointer[error] // why pictures are being left out, if they are

	calls     chan protocol.Call
	receipts  receipts
	uploads   uploads
	downloads sync.Map // It maps each transfer that is going out in parts to its *partWriter.
	outbox
	previews                     previews
	watched, inspected           lease
	previewed, snapped, attended pace

	stop    context.CancelFunc
	workers sync.WaitGroup
}

// New returns a link that is ready to connect.
func New(t Terms) (*Link, error) {
	t.Snapshots = t.Snapshots && t.Pictures
	l := &Link{Terms: t, name: "teacher", calls: make(chan protocol.Call, mostWaiting), previews: newPreviews(), stop: func() {}}
	l.open()
	// One client id for all boots, so that a dead boot's will cannot follow a live one's "online".
	options, err := session.Options(t.Broker, t.ID.Client(), l.up, l.down)
	if err != nil {
		return nil, err
	}
	l.client = mqtt.NewClient(options.SetWill(t.ID.Topic(protocol.TopicAvailable), protocol.Offline, 1, true))
	return l, nil
}

// Subscriber returns what an engine is to tell. inspect returns the brain's response to its newest frame, for whoever looks.
func (l *Link) Subscriber(inspect func() (protocol.Attention, error)) protocol.Subscriber {
	return protocol.Subscriber{
		Sight: func(s protocol.Sight) { offer(l.sights, s) },
		Picture: func(f *scene.Frame, s protocol.Sight) {
			l.show(f, s)
			l.attend(inspect)
		},
		Seen:  l.noteSeen,
		State: l.announce,
	}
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
			l.seen.Store(protocol.Label(""))
			l.sendSeen()
			l.client.Publish(l.ID.Topic(protocol.TopicAvailable), 1, true, protocol.Offline).WaitTimeout(farewell)
		}
	}()
	select {
	case <-said:
	case <-time.After(farewell):
	}
	l.client.Disconnect(uint(farewell.Milliseconds()))
	return nil
}

func (l *Link) up(client mqtt.Client) {
	l.sizes.connectionChanged()
	if l.troubled.Swap(false) {
		slog.Info("the broker answers", "broker", l.Broker.String())
	}
	topics := map[string]byte{l.ID.Topic(protocol.TopicLesson): 1, l.ID.Topic(protocol.TopicRequest + "+"): 1}
	client.SubscribeMultiple(topics, l.receive).WaitTimeout(5 * time.Second)
	l.listenForTwin(client)
	if l.HomeAssistant {
		client.Subscribe(hass.BirthTopic, 0, func(_ mqtt.Client, m mqtt.Message) {
			if string(m.Payload()) == protocol.Online {
				offer(l.greet, struct{}{})
			}
		})
	}
	offer(l.greet, struct{}{})
}

func (l *Link) down(err error) {
	l.sizes.connectionChanged()
	if !l.troubled.Swap(true) {
		slog.Warn("no broker; the robot goes on, and keeps trying", "broker", l.Broker.String(), "cause", err)
	}
}
