package e2e

import (
	"net"
	"net/url"
	"os"
	"slices"
	"testing"

	mqtt "github.com/eclipse/paho.mqtt.golang"
	"github.com/stretchr/testify/require"

	"wwn/teacher/protocol"
)

func TestASecondRobotWithTheSameIDLeavesThePairingRecordAlone(t *testing.T) {
	t.Parallel()
	first := startRobot(t, "run", "--camera", "sim")
	second := startRobot(t, "run", "--camera", "sim", "--brain", t.TempDir()+"/brain")
	second.printed(t, "has the same id")
	link := func() string {
		printed, stderr, err := run(t, "pair", "owner")
		require.NoError(t, err, stderr)
		return linkIn(printed)
	}
	require.Contains(t, link(), first.page)
	require.NoError(t, second.stop(os.Interrupt))
	_, stderr, err := run(t, "status")
	require.NoError(t, err, stderr)

	require.Error(t, first.stop(os.Kill))
	third := startRobot(t, "run", "--camera", "sim")
	require.Contains(t, link(), third.page)
}

func TestOtherDevicesCanShareTheBuiltInBroker(t *testing.T) {
	r := startRobot(t, "run", "--camera", "sim")
	home, viewer := newWire(t, r.as(protocol.Owner)), newWire(t, r.as(protocol.Viewer))
	var conn net.Conn
	withWill := func(o *mqtt.ClientOptions) {
		o.SetWill("lamp/status", "gone", 1, true)
		o.SetCustomOpenConnectionFn(func(u *url.URL, _ mqtt.ClientOptions) (_ net.Conn, err error) {
			conn, err = net.Dial("tcp", u.Host)
			return conn, err
		})
	}
	_, err := tryWire(t, r.as(protocol.Viewer), withWill)
	require.Error(t, err)
	lamp, err := tryWire(t, r.as(protocol.Teacher), withWill)
	require.NoError(t, err)

	viewer.Publish("lamp/status", 0, false, "forged").Wait()
	lamp.Publish("wwn/other/state", 0, false, "forged").Wait()
	lamp.Publish("lamp/status", 1, true, "here").Wait()
	require.NoError(t, conn.Close())
	require.Equal(t, []string{"here", "gone"}, home.await("lamp/status", 2))
	require.Equal(t, []string{"gone"}, newWire(t, r.as(protocol.Teacher)).await("lamp/status", 1), "it is retained")
	require.Empty(t, slices.Concat(viewer.on("lamp/status"), home.on("wwn/other/state")))
}

func TestTheShippedACLLeavesHomeAssistantItsOtherDevices(t *testing.T) {
	user := guardedMosquitto(t)
	startRobot(t, "run", "--camera", "sim", "--broker", user("robot").Reveal())
	home, lamp := newWire(t, user("teacher")), newWire(t, user("lamp"))
	lamp.send("lesson", `{"label":null,"transaction":"lamp"}`)
	lamp.Publish("zigbee2mqtt/lamp", 1, false, "off").Wait()
	home.await("zigbee2mqtt/lamp", 1)
	home.Publish("zigbee2mqtt/lamp/set", 1, false, "on").Wait()
	lamp.await("zigbee2mqtt/lamp/set", 1)
	home.await("sight", 15)
	require.Empty(t, slices.Concat(lamp.on("sight"), lamp.on("state"), home.on("response/lesson")), "a user with no role has nothing of the robot")
}
