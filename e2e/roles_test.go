package e2e

import (
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	mqtt "github.com/eclipse/paho.mqtt.golang"
	"github.com/stretchr/testify/require"

	"wwn/internal/host/listen"
	"wwn/teacher/protocol"
	"wwn/teacher/session"
)

func TestEachRoleCanDoItsOwnWorkAndNotTheNextOnes(t *testing.T) {
	onBothBrokers(t, func(t *testing.T, s site) {
		_, err := tryWire(t, s.as(protocol.Nobody), func(*mqtt.ClientOptions) {})
		require.Error(t, err, "a wrong password")
		_, err = tryWire(t, s.as(protocol.Owner), func(o *mqtt.ClientOptions) { o.Servers[0].User = nil })
		require.Error(t, err, "no password")

		owner := newWire(t, s.as(protocol.Owner))
		owner.await("sight", 1)
		wires := map[protocol.Role]*wire{protocol.Viewer: newWire(t, s.as(protocol.Viewer)), protocol.Teacher: newWire(t, s.as(protocol.Teacher))}
		for role, w := range wires {
			for verb := range protocol.Verbs {
				w.send(protocol.TopicOf(verb), `{"transaction":"`+role.String()+`"}`)
			}
			w.send("sight", "forged")
			w.send("available", "forged")
			w.send("request/weights", `{"transaction":"last of `+role.String()+`"}`)
			eventually(t, "its last answer", func() bool {
				return strings.Contains(strings.Join(w.on("response/weights"), ""), "last of "+role.String())
			})
		}
		owner.send("request/download", "")
		owner.await("brain", 1)
		owner.await("response/download", 1)
		for role, w := range wires {
			for verb, rule := range protocol.Verbs {
				answers := strings.Join(owner.on("response/"+verb), "")
				require.Equal(t, role >= rule.Role, strings.Contains(answers, `"`+role.String()+`"`), "%v asking %s", role, verb)
				require.Equal(t, role >= rule.Role, len(w.on("response/"+verb)) > 0, "%v hearing %s", role, verb)
			}
			require.Empty(t, w.on("brain"))
		}
		require.Empty(t, append(owner.on("response/replace"), owner.on("response/merge")...))
		require.NotContains(t, append(owner.on("sight"), owner.on("available")...), "forged")
	})
}

func TestTheBuiltInBrokerHasNoSideDoor(t *testing.T) {
	r := startRobot(t, "run", "--camera", "sim")
	_, err := tryWire(t, r.as(protocol.Owner), func(o *mqtt.ClientOptions) { o.SetWill("wwn/robot/request/new", "{}", 0, false) })
	require.Error(t, err, "a will that commands the robot")
	_, err = tryWire(t, r.as(protocol.Owner), func(o *mqtt.ClientOptions) { o.SetClientID("wwn-robot") })
	require.Error(t, err, "the robot's own client id")

	stranger, err := net.Dial("tcp", hostOf(r.broker))
	require.NoError(t, err)
	defer stranger.Close()
	_, err = stranger.Write([]byte{0x10, 0xFF, 0xFF, 0xFF, 0x0F}) // a CONNECT of 32 MB
	require.NoError(t, err)
	require.NoError(t, stranger.SetDeadline(time.Now().Add(5*time.Second)))
	_, err = stranger.Read(make([]byte, 1))
	require.ErrorIs(t, err, io.EOF)
}

func TestAnOutsideBrokerGetsNothingPrivateUnlessAllowed(t *testing.T) {
	address := freeAddress(t)
	startMosquitto(t, address)
	r := startRobotWith(t, "home_assistant.picture = true", "run", "--camera", "sim", "--broker", address)
	r.printed(t, "Home Assistant gets no picture.*share_pictures")
	w := newWire(t, session.NewAddress(address))
	w.await("sight", 1)
	for verb, rule := range protocol.Verbs {
		if rule.Has(protocol.GivesPictures) || rule.Role == protocol.Owner {
			w.send(protocol.TopicOf(verb), "{}")
			require.Regexp(t, `"status":"error".*(--share-pictures|--allow-owner)`, w.await("response/"+verb, 1)[0], verb)
		}
	}
	w.await("sight", len(w.on("sight"))+75) // That is longer than the time between two snapshots.
	for _, topic := range []string{"frame", "snapshot", "attention", "brain", "part"} {
		require.Empty(t, w.on(topic), topic)
	}
}

// enter opens the page's socket as a browser would.
func enter(t testing.TB, page, secret string) *websocket.Conn {
	socket, _, err := websocket.Dial(t.Context(), page+"live", nil) //nolint:bodyclose // Dial closes it
	require.NoError(t, err)
	t.Cleanup(func() { socket.CloseNow() })
	socket.SetReadLimit(-1)
	require.NoError(t, wsjson.Write(t.Context(), socket, map[string]string{"secret": secret}))
	return socket
}

// askPage returns the error with which the page's server answers.
func askPage(t *testing.T, socket *websocket.Conn, verb string) string {
	require.NoError(t, wsjson.Write(t.Context(), socket, map[string]any{"number": 1, "verb": verb, "body": map[string]any{"on": true}}))
	for {
		var a struct {
			Number int
			Error  string
		}
		if require.NoError(t, wsjson.Read(t.Context(), socket, &a)); a.Number == 1 {
			return a.Error
		}
	}
}

func TestThePageChecksSecretsAndRoles(t *testing.T) {
	r := startRobot(t, "run", "--camera", "sim")
	dial(t, r.as(protocol.Viewer), "robot").next()
	for _, secret := range []string{"", "AAAAAAAAAAAAAAAAAAAAAAAAAA"} {
		_, _, err := enter(t, r.page, secret).Read(t.Context())
		require.EqualValues(t, 4001, websocket.CloseStatus(err), "it is told nothing else")
	}
	for role, want := range map[protocol.Role][]string{
		protocol.Viewer: {"only the teacher may do that", "only the owner may do that"}, protocol.Teacher: {"", "only the owner may do that"}, protocol.Owner: {"", ""},
	} {
		socket := enter(t, r.page, r.secret(role))
		require.Equal(t, want, []string{askPage(t, socket, "follow"), askPage(t, socket, "step")}, role)
	}
}

func TestOtherSitesCannotReachThePage(t *testing.T) {
	r := startRobotWith(t, "teacher.hosts = ['robot.lan']", "run", "--camera", "sim")
	status := func(host, origin string) int {
		socket, response, _ := websocket.Dial(t.Context(), r.page+"live", &websocket.DialOptions{Host: host, HTTPHeader: http.Header{"Origin": {origin}}}) //nolint:bodyclose // Dial closes it
		if socket != nil {
			defer socket.CloseNow()
		}
		return response.StatusCode
	}
	for _, host := range []string{"localhost", listen.OwnName(), "Robot.lan:8080", "127.0.0.9"} {
		require.Equal(t, http.StatusSwitchingProtocols, status(host, "http://"+host), host)
	}
	require.Equal(t, http.StatusForbidden, status("localhost", "http://site.invalid"))
	require.Equal(t, http.StatusForbidden, status("site.invalid", "http://site.invalid"))
}

func TestRunIsOnTheNetworkAndTheDemoIsNot(t *testing.T) {
	// What listens on 127.0.0.1 alone does not answer on 127.0.0.2.
	reachable := func(args ...string) bool {
		p := start(t, wwn, args...)
		conn, err := net.Dial("tcp", "127.0.0.2:"+portOf(p.printed(t, `Page: +(\S+)\s`)))
		if err == nil {
			conn.Close()
		}
		require.Equal(t, err == nil, strings.Contains(p.printed(t, `(?s)(.*)Brain:`), "wwn pair"), "a secret is asked for exactly when it is on the network")
		require.NoError(t, p.stop(os.Interrupt))
		return err == nil
	}
	require.True(t, reachable("run", "--camera", "sim"))
	require.False(t, reachable("demo"))
	require.True(t, reachable("demo", "--listen", ":0"))
}

func TestRenewingASecretShutsTheOldOneOut(t *testing.T) {
	t.Parallel()
	r := startRobot(t, "run", "--camera", "sim")
	old, teacher := r.secret(protocol.Viewer), r.secret(protocol.Teacher)
	socket, w := enter(t, r.page, old), newWire(t, r.as(protocol.Viewer))
	w.await("sight", 1)
	shown, _, err := run(t, "pair", "viewer", "--renew")
	require.NoError(t, err)
	require.Contains(t, shown, "█")
	require.Contains(t, shown, r.page+"#"+r.secret(protocol.Viewer))
	require.NotContains(t, shown, teacher)
	require.Equal(t, teacher, r.secret(protocol.Teacher))
	for err == nil {
		_, _, err = socket.Read(t.Context())
	}
	require.EqualValues(t, 4001, websocket.CloseStatus(err))
	fresh := newWire(t, r.as(protocol.Viewer))
	fresh.await("sight", 5)
	count := len(w.on("sight"))
	fresh.await("sight", 20)
	require.Len(t, w.on("sight"), count)

	info, err := os.Stat(filepath.Join(home(t), ".config/wwn/robot.pairing"))
	require.NoError(t, err)
	require.Equal(t, os.FileMode(0o600), info.Mode().Perm())
	for _, secret := range []string{old, teacher, r.secret(protocol.Owner)} {
		require.NotContains(t, r.String(), secret)
	}
}
