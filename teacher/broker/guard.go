package broker

import (
	"slices"
	"strings"
	"sync"

	mqtt "github.com/mochi-mqtt/server/v2"
	"github.com/mochi-mqtt/server/v2/packets"

	"wwn/internal/secret"
	"wwn/teacher/hass"
	"wwn/teacher/protocol"
)

// guard denies whatever a client's role does not allow. It looks the role up
// for each message, so a renewed secret stops working at once.
type guard struct {
	mqtt.HookBase
	id          protocol.ID
	gate        protocol.Gate
	robot, page secret.Text // passwords
	passwords   sync.Map    // of each *mqtt.Client
}

func (*guard) ID() string { return "roles" }

func (*guard) Provides(event byte) bool {
	return slices.Contains([]byte{mqtt.OnConnectAuthenticate, mqtt.OnACLCheck, mqtt.OnDisconnect}, event)
}

func (g *guard) role(password string) protocol.Role {
	if g.page.Matches(password) { // the page's server checks each browser's own role
		return protocol.Owner
	}
	return g.gate(password)
}

func (g *guard) OnConnectAuthenticate(client *mqtt.Client, p packets.Packet) bool {
	password := string(p.Connect.Password)
	// A will is published without an ACL check, perhaps after its secret was renewed, so only
	// Home Assistant's harmless one passes. And a client evicts any other with its id.
	impostor := p.Connect.WillFlag && (p.Connect.WillTopic != hass.BirthTopic || g.role(password) < protocol.Teacher) || client.ID == g.id.Client()
	if !g.robot.Matches(password) && (g.role(password) == protocol.Nobody || impostor) {
		return false
	}
	g.passwords.Store(client, password)
	return true
}

func (g *guard) OnDisconnect(client *mqtt.Client, _ error, _ bool) { g.passwords.Delete(client) }

func (g *guard) OnACLCheck(client *mqtt.Client, topic string, write bool) bool {
	password, ok := g.passwords.Load(client)
	return ok && g.allows(password.(string), topic, write)
}

func (g *guard) allows(password, topic string, write bool) bool {
	if g.robot.Matches(password) {
		return true
	}
	role := g.role(password)
	name, ours := strings.CutPrefix(topic, g.id.Topic(""))
	switch {
	case role == protocol.Nobody:
		return false
	case write:
		return topic == hass.BirthTopic && role >= protocol.Teacher || ours && role.MayWrite(name)
	}
	// A subscription with a wildcard is let through, since each message is checked again as it is delivered.
	return strings.ContainsAny(topic, "+#") || strings.HasPrefix(topic, hass.Prefix) || ours && role.MayRead(name)
}
