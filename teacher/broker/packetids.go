package broker

import (
	mqtt "github.com/mochi-mqtt/server/v2"
	"github.com/mochi-mqtt/server/v2/packets"
)

// packetIDs works round a fault in mochi-mqtt 2.7.9. In MQTT a client and its broker each number their own packets,
// but mochi refuses a SUBSCRIBE that has the id of one of its own unacknowledged messages.
// Its refusal is not valid in MQTT 3.1.1 either, so paho drops the connection.
// This hook hides the id from that check, and puts it back in the acknowledgement.
// Mochi ignores such an UNSUBSCRIBE before any hook can help, but that only leaves the client subscribed.
type packetIDs struct{ mqtt.HookBase }

func (*packetIDs) ID() string { return "packet-ids" }

func (*packetIDs) Provides(event byte) bool {
	return event == mqtt.OnSubscribe || event == mqtt.OnPacketEncode
}

func (*packetIDs) OnSubscribe(client *mqtt.Client, p packets.Packet) packets.Packet {
	client.Net.Conn.(*connection).hiddenPacketID = p.PacketID
	p.PacketID = 0 // No unacknowledged message has this id.
	return p
}

// OnPacketEncode restores a hidden id. The goroutine that reads a SUBSCRIBE acknowledges it before it reads another.
func (*packetIDs) OnPacketEncode(client *mqtt.Client, p packets.Packet) packets.Packet {
	if p.FixedHeader.Type == packets.Suback {
		p.PacketID = client.Net.Conn.(*connection).hiddenPacketID
	}
	return p
}
