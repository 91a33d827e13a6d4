package broker_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"net"
	"net/url"
	"sync/atomic"
	"testing"

	mqtt "github.com/eclipse/paho.mqtt.golang"
	"github.com/eclipse/paho.mqtt.golang/packets"
	"github.com/stretchr/testify/require"

	"wwn/teacher/broker/brokertest"
	"wwn/teacher/protocol"
)

// overLimit is a size that only an upload may have.
const overLimit = 2_000_001

func TestWhoMayConnect(t *testing.T) {
	robot := brokertest.Start(t, brokertest.Gate)
	as := func(password string) *mqtt.ClientOptions { return brokertest.Options(robot.Host, password) }
	for name, options := range map[string]*mqtt.ClientOptions{
		"a wrong secret":        as("wrong"),
		"the robot's client id": as("owner").SetClientID(brokertest.ID.Client()),
		"a will for the robot":  as("owner").SetWill("wwn/robot/request/new", "{}", 0, false),
		"a viewer with a will":  as("viewer").SetWill("home/lamp", "off", 0, false),
	} {
		_, err := brokertest.Dial(t, options)
		require.ErrorIs(t, err, packets.ErrorRefusedNotAuthorised, name)
	}
}

func TestARoleSendsOnlyItsOwnVerbs(t *testing.T) {
	robot := brokertest.Start(t, brokertest.Gate)
	for role, verbs := range map[string]struct{ denied, allowed string }{
		"viewer":  {protocol.VerbUndo, protocol.VerbHealth},
		"teacher": {protocol.VerbNew, protocol.VerbUndo},
		"owner":   {"dance", protocol.VerbNew},
	} {
		peer := brokertest.Join(t, robot.Host, role)
		peer.Send(verbs.denied, "")
		peer.Send(verbs.allowed, "")
		require.Equal(t, verbs.allowed, robot.NextCall().Verb, role)
	}
}

func TestOnlyTheOwnerReceivesTheBrain(t *testing.T) {
	robot := brokertest.Start(t, brokertest.Gate)
	teacher := brokertest.Join(t, robot.Host, "teacher", "+/+/brain", "wwn/robot/sight")
	owner := brokertest.Join(t, robot.Host, "owner", "wwn/robot/brain", "wwn/robot/response/+")
	file := brokertest.File(100_000)
	owner.Send(protocol.VerbDownload, "")
	robot.ServeDownload(file)
	require.True(t, bytes.Equal(file, owner.Next().Payload()))
	require.NoError(t, owner.Response().Err())
	robot.Engine.Sight(protocol.Sight{})
	require.Equal(t, "wwn/robot/sight", teacher.Next().Topic())
}

func TestAWillIsPublishedUnlessItsSecretWasRenewed(t *testing.T) {
	var isRenewed atomic.Bool
	robot := brokertest.Start(t, func(secret string) protocol.Role {
		if secret == "teacher" && isRenewed.Load() {
			return protocol.Nobody
		}
		return brokertest.Gate(secret)
	})
	observer := brokertest.Join(t, robot.Host, "owner", "home/#")
	// The function that is returned ends the connection without a DISCONNECT, and waits for the broker to close it.
	connectWithWill := func(role string) func() {
		conn, err := net.Dial("tcp", robot.Host)
		require.NoError(t, err)
		options := brokertest.Options(robot.Host, role).SetWill("home/"+role, "gone", 0, false)
		options.SetCustomOpenConnectionFn(func(*url.URL, mqtt.ClientOptions) (net.Conn, error) { return conn, nil })
		peer, err := brokertest.Dial(t, options)
		require.NoError(t, err)
		return func() {
			require.NoError(t, conn.(*net.TCPConn).CloseWrite())
			require.Error(t, brokertest.Receive(t, peer.Lost))
		}
	}
	dropTeacher := connectWithWill("teacher")
	dropOwner := connectWithWill("owner")
	isRenewed.Store(true)
	dropTeacher()
	dropOwner()
	require.Equal(t, "home/owner", observer.Next().Topic())
}

func TestALargePacketEndsTheConnection(t *testing.T) {
	robot := brokertest.Start(t, brokertest.Gate)
	for role, topic := range map[string]string{"owner": "home/lamp", "teacher": "wwn/robot/request/replace"} {
		peer := brokertest.Join(t, robot.Host, role)
		peer.Publish(topic, 0, false, make([]byte, overLimit-100))
		peer.Sync()
		peer.Publish(topic, 0, false, make([]byte, overLimit))
		require.Error(t, brokertest.Receive(t, peer.Lost), role)
	}
	_, err := brokertest.Dial(t, brokertest.Options(robot.Host, "owner").SetWill("home/lamp", string(make([]byte, 5000)), 0, false))
	require.Error(t, err, "a CONNECT packet has a lower limit")
}

func TestALargeUploadIsDivertedToDisk(t *testing.T) {
	robot := brokertest.Start(t, brokertest.Gate)
	owner := brokertest.Join(t, robot.Host, "owner", "wwn/robot/response/+")
	for qos := range byte(2) {
		file := brokertest.File(overLimit)
		owner.Publish("wwn/robot/request/replace", qos, false, file)
		robot.AcceptUpload(file)
		require.Equal(t, fmt.Sprintf(`"%.8x"`, sha256.Sum256(file)), string(owner.Response().Transaction))
	}
}

func TestASubscriptionMayHaveTheIDOfAnUnacknowledgedMessage(t *testing.T) {
	robot := brokertest.Start(t, brokertest.Gate)
	viewer, err := brokertest.Dial(t, brokertest.Options(robot.Host, "viewer").SetAutoAckDisabled(true))
	require.NoError(t, err)
	// The robot's three retained messages take the broker's ids 1 to 3, and the second subscription has the viewer's id 2.
	for _, filter := range []string{"wwn/robot/+", "wwn/robot/response/+"} {
		token := viewer.Subscribe(filter, 1, nil)
		brokertest.Receive(t, token.Done())
		require.NoError(t, token.Error())
		require.Equal(t, map[string]byte{filter: 1}, token.(*mqtt.SubscribeToken).Result())
	}
}

func TestRetainedMessagesAreLimited(t *testing.T) {
	for name, limit := range map[string]struct{ count, size int }{"in number": {2000, 1}, "in bytes": {8, 1_000_000}} {
		t.Run(name, func(t *testing.T) {
			robot := brokertest.Start(t, brokertest.Gate)
			teacher := brokertest.Join(t, robot.Host, "teacher")
			payload := make([]byte, limit.size)
			for i := range limit.count {
				teacher.Publish(fmt.Sprint("filler/", i), 0, true, payload)
			}
			teacher.Publish("home/over", 0, true, payload)
			teacher.Publish("filler/0", 0, true, "")
			teacher.Publish("home/fits", 0, true, payload)
			teacher.Sync()
			late := brokertest.Join(t, robot.Host, "teacher", "home/over", "home/fits")
			require.Equal(t, "home/fits", late.Next().Topic())
		})
	}
}
