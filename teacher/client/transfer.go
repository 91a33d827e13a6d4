package client

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"time"

	"wwn/teacher/protocol"
)

// partTimeout is how long a part, or the answer to one, may take.
const partTimeout = 30 * time.Second

// Upload sends a brain file of the given size in parts, for VerbReplace or VerbMerge, and returns the robot's response.
func (c *Client) Upload(ctx context.Context, verb string, file io.Reader, size int64) (r protocol.Response, err error) {
	var inFlight []*Sent // inFlight holds the parts that have been sent and not yet acknowledged.
	defer func() {
		for _, sent := range inFlight {
			sent.abandon()
		}
	}()
	buffer := make([]byte, protocol.PartSize)
	part := protocol.Part{Transfer: rand.Text(), Size: size}
	for {
		part.Bytes = buffer[:min(protocol.PartSize, size-part.Offset)]
		if _, err := io.ReadFull(file, part.Bytes); err != nil {
			return r, fmt.Errorf("the file could not be read to its end: %w", err)
		}
		sent, err := c.Send(ctx, protocol.Message{Verb: verb, Part: part})
		if err != nil && part.Offset > 0 && ctx.Err() == nil {
			return r, errors.New("the broker hung up during the upload: check that it takes packets of 64 KiB")
		}
		if err != nil {
			return r, err
		}
		if !part.IsLast() {
			sent.timeout = partTimeout
		}
		inFlight = append(inFlight, sent)
		for len(inFlight) == protocol.PartsAhead || part.IsLast() && len(inFlight) > 0 {
			r, err = inFlight[0].Wait(ctx)
			if err != nil {
				return r, err
			}
			inFlight = inFlight[1:]
		}
		if part.IsLast() {
			return r, nil
		}
		part.Offset += protocol.PartSize
	}
}

// Download fetches the robot's brain file in parts. Once it knows the size, it calls begin for where to write.
func (c *Client) Download(ctx context.Context, begin func(size int64) io.Writer) error {
	if err := c.Connected(ctx); err != nil {
		return err
	}
	transfer := rand.Text()
	parts := make(chan protocol.Part, 4*protocol.PartsAhead)
	c.downloading.Lock() // The one subscription serves one download at a time.
	defer c.downloading.Unlock()
	c.subscribe(protocol.TopicPart, func(payload []byte) {
		part, ok := protocol.ParsePart(payload)
		if ok && part.Transfer == transfer && len(parts) < cap(parts) {
			parts <- part
		}
	})
	defer func() { c.mqtt.Unsubscribe(c.id.Topic(protocol.TopicPart)).WaitTimeout(Patience) }()
	sent, err := c.Send(ctx, protocol.Message{Verb: protocol.VerbDownload, Transfer: transfer})
	if err != nil {
		return err
	}
	defer sent.abandon()

	var out io.Writer
	var received int64
	for {
		part, err := c.nextPart(ctx, parts, sent)
		if err != nil {
			return err
		}
		if part.Offset != received {
			return errors.New("a part of the file was lost on the way: try again")
		}
		if out == nil {
			out = begin(part.Size)
		}
		if _, err := out.Write(part.Bytes); err != nil {
			return err
		}
		if part.IsLast() {
			return nil
		}
		received += int64(len(part.Bytes))
		acknowledgement := protocol.Message{Transfer: transfer, Received: received}
		payload, _ := acknowledgement.Payload() // The message has only text and a number, so encoding it cannot fail.
		c.publish(protocol.VerbDownload, payload)
	}
}

// nextPart waits for a part, unless the request for them is refused.
func (c *Client) nextPart(ctx context.Context, parts <-chan protocol.Part, request *Sent) (protocol.Part, error) {
	timeout := time.After(partTimeout)
	var err error
	for err == nil {
		select {
		case part := <-parts:
			return part, nil
		case r := <-request.response:
			err = c.errorOf(r)
		case <-ctx.Done():
			err = ctx.Err()
		case <-timeout:
			err = c.errorOf(protocol.Response{})
		}
	}
	return protocol.Part{}, err
}
