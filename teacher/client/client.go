// Package client is the teacher's end of the protocol.
package client

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"time"

	mqtt "github.com/eclipse/paho.mqtt.golang"

	"wwn/teacher/protocol"
	"wwn/teacher/session"
)

// Patience is how long a client waits for the broker and then the robot to answer.
const Patience = 5 * time.Second

// Handlers hear from the robot. Any may be nil, and none may block.
type Handlers struct {
	Connected func(bool) // with the broker
	Available func(bool) // the robot
	State     func(protocol.State)
	Sight     func(protocol.Sight)
	Preview   func(jpeg []byte)
}

// Client talks to one robot. It is safe for concurrent use.
type Client struct {
	id       protocol.ID
	handlers Handlers
	mqtt     mqtt.Client
	ready    chan struct{} // closed once it has first subscribed
	once     sync.Once
	waiting  sync.Map // transaction to chan protocol.Response
}

// Dial returns a client that connects in the background, and again whenever it has to.
func Dial(broker session.Address, id protocol.ID, h Handlers) (*Client, error) {
	c := &Client{id: id, handlers: h, ready: make(chan struct{})}
	options, err := session.Options(broker, "wwn-teacher-"+rand.Text()[:10], c.up, func(error) { c.connected(false) })
	if err != nil {
		return nil, err
	}
	c.mqtt = mqtt.NewClient(options)
	c.mqtt.Connect()
	return c, nil
}

// Close disconnects.
func (c *Client) Close() { c.mqtt.Disconnect(100) }

func (c *Client) connected(up bool) {
	if c.handlers.Connected != nil {
		c.handlers.Connected(up)
	}
}

func (c *Client) up(client mqtt.Client) {
	subscribe := func(topic string, wanted bool, handle func([]byte)) {
		if wanted {
			client.Subscribe(c.id.Topic(topic), 1, func(_ mqtt.Client, m mqtt.Message) { handle(m.Payload()) }).WaitTimeout(Patience)
		}
	}
	h := c.handlers
	subscribe(protocol.TopicResponse+"+", true, decoded(c.answered))
	subscribe(protocol.TopicState, h.State != nil, decoded(h.State))
	subscribe(protocol.TopicSight, h.Sight != nil, decoded(h.Sight))
	subscribe(protocol.TopicFrame, h.Preview != nil, h.Preview)
	subscribe(protocol.TopicAvailable, h.Available != nil, func(b []byte) { h.Available(string(b) == protocol.Online) })
	c.once.Do(func() { close(c.ready) })
	c.connected(true)
}

// decoded adapts a handler to payloads. Anyone on a broker can publish, so what does not parse is passed over.
func decoded[T any](handle func(T)) func([]byte) {
	return func(payload []byte) {
		var message T
		if json.Unmarshal(payload, &message) == nil {
			handle(message)
		}
	}
}

func (c *Client) answered(r protocol.Response) {
	if waiter, ok := c.waiting.LoadAndDelete(string(r.Transaction)); ok {
		waiter.(chan protocol.Response) <- r
	}
}

// Teach gives a lesson and returns the robot's response. A refusal is an error.
func (c *Client) Teach(ctx context.Context, l protocol.Lesson) (protocol.Response, error) {
	return c.Ask(ctx, protocol.VerbLesson, l)
}

// Ask sends a request and returns the robot's response. A refusal is an error.
// The client sets the transaction.
func (c *Client) Ask(ctx context.Context, verb string, l protocol.Lesson) (protocol.Response, error) {
	ctx, cancel := context.WithTimeout(ctx, Patience)
	defer cancel()
	select {
	case <-c.ready:
	case <-ctx.Done():
	}
	if !c.mqtt.IsConnectionOpen() {
		return protocol.Response{}, errors.New("the broker cannot be reached")
	}
	l.Transaction = json.RawMessage(strconv.Quote(rand.Text()))
	payload, err := json.Marshal(l)
	if err != nil {
		return protocol.Response{}, err
	}
	waiter := make(chan protocol.Response, 1)
	c.waiting.Store(string(l.Transaction), waiter)
	defer c.waiting.Delete(string(l.Transaction))
	topic := protocol.TopicRequest + verb
	if verb == protocol.VerbLesson {
		topic = protocol.TopicLesson
	}
	// At QoS 0, since paho would send a QoS 1 message again after an outage, when it is stale.
	c.mqtt.Publish(c.id.Topic(topic), 0, false, payload)
	select {
	case r := <-waiter:
		return r, r.Err()
	case <-ctx.Done():
		return protocol.Response{}, fmt.Errorf("robot %q does not answer", string(c.id))
	}
}
