package broker

import (
	"bufio"
	"context"
	"encoding/binary"
	"io"
	"time"

	mqtt "github.com/mochi-mqtt/server/v2"
	"github.com/mochi-mqtt/server/v2/packets"
)

// transferTimeout is how long a brain file may take to travel in one message.
const transferTimeout = 5 * time.Minute

// stream publishes a payload of the given size at QoS 0, by writing it straight to each subscriber.
// Published in the usual way, a brain file would be copied whole in memory several times.
func (b *Broker) stream(ctx context.Context, topic string, payload io.WriterTo, size int64) error {
	ctx, cancel := context.WithTimeout(ctx, transferTimeout)
	defer cancel()
	subscribers := b.server.Topics.Subscribers(topic)
	subscribers.SelectShared()
	subscribers.MergeSharedSelected()
	for id := range subscribers.Subscriptions {
		client, connected := b.server.Clients.Get(id)
		if connected && !client.Closed() && b.guard.OnACLCheck(client, topic, false) {
			streamTo(ctx, client, topic, payload, size)
		}
	}
	return context.Cause(ctx)
}

// streamTo writes a PUBLISH packet to one client. Half a packet cannot be taken back, so on any failure it hangs up.
func streamTo(ctx context.Context, client *mqtt.Client, topic string, payload io.WriterTo, size int64) {
	if ctx.Err() != nil {
		return
	}
	stopWatching := context.AfterFunc(ctx, func() { client.Stop(context.Cause(ctx)) })
	defer stopWatching()
	header := binary.BigEndian.AppendUint16(nil, uint16(len(topic)))
	header = append(header, topic...)
	if client.Properties.ProtocolVersion == 5 {
		header = append(header, 0) // The packet has no properties.
	}
	fixedHeader := binary.AppendUvarint([]byte{packets.Publish << 4}, uint64(len(header))+uint64(size))

	client.Lock() // The broker holds this lock while it writes a packet.
	defer client.Unlock()
	out := bufio.NewWriterSize(client.Net.Conn, 64<<10)
	_, _ = out.Write(append(fixedHeader, header...)) // Flush returns any error.
	_, err := payload.WriteTo(out)
	if err == nil {
		err = out.Flush()
	}
	if err != nil {
		client.Stop(err)
	}
}
