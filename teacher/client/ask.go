package client

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"time"

	mqtt "github.com/eclipse/paho.mqtt.golang"

	"wwn/teacher/protocol"
)

// How long a client waits for an answer.
const (
	Patience     = 5 * time.Second
	slowPatience = 2 * time.Minute // where a brain file must travel, or the head be calibrated
)

// Teach gives a lesson and returns the robot's response. A refusal is an error.
func (c *Client) Teach(ctx context.Context, l protocol.Lesson) (protocol.Response, error) {
	return c.Ask(ctx, protocol.Message{Verb: protocol.VerbLesson, Lesson: l})
}

// Ask sends a message and returns the robot's response. A refusal is an error.
// The client sets the transaction.
func (c *Client) Ask(ctx context.Context, m protocol.Message) (r protocol.Response, err error) {
	if err := c.Connected(ctx); err != nil {
		return r, err
	}
	patience := Patience
	if protocol.Rules[m.Verb].Slow {
		patience = slowPatience
	}
	if m.Transaction = json.RawMessage(strconv.Quote(rand.Text())); protocol.Rules[m.Verb].Upload {
		m = protocol.Upload(m.Verb, m.File)
	}
	payload, err := m.Payload()
	if err != nil {
		return r, err
	}
	waiter := make(chan protocol.Response, 1)
	c.waiting.Store(string(m.Transaction), waiter)
	defer c.waiting.Delete(string(m.Transaction))
	// At QoS 0, since paho would send a QoS 1 message again after an outage, when it is stale.
	c.mqtt.Publish(c.id.Topic(protocol.TopicOf(m.Verb)), 0, false, payload)
	select {
	case r := <-waiter:
		return r, r.Err()
	case <-ctx.Done():
		return r, ctx.Err()
	case <-time.After(patience):
		return r, fmt.Errorf("robot %q does not answer: it is off, or this password may not ask that", string(c.id))
	}
}

func (c *Client) answered(r protocol.Response) {
	if waiter, ok := c.waiting.LoadAndDelete(string(r.Transaction)); ok {
		waiter.(chan protocol.Response) <- r
	}
}

// Download returns the robot's brain file.
func (c *Client) Download(ctx context.Context) ([]byte, error) {
	if err := c.Connected(ctx); err != nil {
		return nil, err
	}
	files, topic := make(chan []byte, 1), c.id.Topic(protocol.TopicBrain)
	c.mqtt.Subscribe(topic, 1, func(_ mqtt.Client, m mqtt.Message) {
		if len(files) == 0 && !m.Retained() {
			files <- m.Payload()
		}
	}).WaitTimeout(Patience)
	defer c.mqtt.Unsubscribe(topic)
	if _, err := c.Ask(ctx, protocol.Message{Verb: protocol.VerbDownload}); err != nil {
		return nil, err
	}
	select {
	case file := <-files:
		return file, nil
	case <-time.After(Patience): // it was sent before the response
		return nil, errors.New("the broker did not pass the brain file on: it may be over the broker's size limit")
	}
}
