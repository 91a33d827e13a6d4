package e2e

import (
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	mqtt "github.com/eclipse/paho.mqtt.golang"
	"github.com/stretchr/testify/require"

	"wwn/internal/measure/needs"
	"wwn/teacher/protocol"
	"wwn/teacher/session"
)

// guardedMosquitto starts Mosquitto with TLS, passwords and the ACL that wwn ships. It returns each user's address.
func guardedMosquitto(t *testing.T) func(user string) session.Address {
	issuer := httptest.NewTLSServer(nil) // only for its certificate, which is good for 127.0.0.1
	issuer.Close()
	key, err := x509.MarshalPKCS8PrivateKey(issuer.TLS.Certificates[0].PrivateKey)
	require.NoError(t, err)
	cert := write(t, "cert.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: issuer.Certificate().Raw})))
	keyFile := write(t, "key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
	passwords := write(t, "passwords", "robot:robot-secret\nviewer:viewer-secret\nteacher:teacher-secret\nowner:owner-secret\nlamp:lamp-secret\n")
	require.NoError(t, exec.Command(needs.Program(t, "mosquitto_passwd"), "-U", passwords).Run())
	address := freeAddress(t)
	startMosquitto(t, address, "user root", "certfile "+cert, "keyfile "+keyFile, "password_file "+passwords,
		"acl_file "+write(t, "acl", string(read(t, "../configs/mosquitto.acl"))))
	return func(user string) session.Address {
		return session.NewAddress(fmt.Sprintf("mqtts://%s:%s-secret@%s?ca=%s", user, user, address, cert))
	}
}

// site is a robot in the simulated room, with a way in for each role.
type site struct {
	*robot
	as    func(protocol.Role) session.Address
	brain string
}

// onBothBrokers runs a test on the built-in broker, and on a Mosquitto that the owner trusts.
func onBothBrokers(t *testing.T, test func(*testing.T, site)) {
	for _, name := range []string{"built-in", "mosquitto"} {
		t.Run(name, func(t *testing.T) {
			s := site{brain: filepath.Join(t.TempDir(), "brain")}
			args := []string{"run", "--camera", "sim", "--head", "sim", "--brain", s.brain}
			if name == "built-in" {
				s.robot = startRobot(t, args...)
				s.as = s.robot.as
			} else {
				user := guardedMosquitto(t)
				s.robot = startRobot(t, append(args, "--broker", user("robot").Reveal(), "--share-pictures", "--allow-owner")...)
				s.as = func(role protocol.Role) session.Address { return user(role.String()) }
			}
			test(t, s)
			require.NotContains(t, s.String(), "secret")
		})
	}
}

// wire is a bare MQTT client that keeps all that it hears.
type wire struct {
	mqtt.Client
	t     testing.TB
	heard sync.Map // topic to *[]string
	mu    sync.Mutex
}

// tryWire makes one attempt to connect.
func tryWire(t testing.TB, broker session.Address, change func(*mqtt.ClientOptions)) (*wire, error) {
	options, err := session.Options(broker, "", nil, func(error) {})
	require.NoError(t, err)
	change(options.SetConnectRetry(false).SetAutoReconnect(false))
	w := &wire{Client: mqtt.NewClient(options), t: t}
	t.Cleanup(func() { w.Disconnect(0) })
	connecting := w.Connect()
	connecting.Wait()
	return w, connecting.Error()
}

func newWire(t testing.TB, broker session.Address) *wire {
	w, err := tryWire(t, broker, func(*mqtt.ClientOptions) {})
	require.NoError(t, err)
	w.Subscribe("#", 0, func(_ mqtt.Client, m mqtt.Message) {
		w.mu.Lock()
		defer w.mu.Unlock()
		list, _ := w.heard.LoadOrStore(strings.TrimPrefix(m.Topic(), "wwn/robot/"), &[]string{})
		*list.(*[]string) = append(*list.(*[]string), string(m.Payload()))
	}).Wait()
	return w
}

func (w *wire) send(topic, payload string) { w.Publish("wwn/robot/"+topic, 0, false, payload).Wait() }

func (w *wire) on(topic string) []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	list, _ := w.heard.LoadOrStore(topic, &[]string{})
	return *list.(*[]string)
}

// await returns the first n messages on a topic.
func (w *wire) await(topic string, n int) []string {
	w.t.Helper()
	eventually(w.t, fmt.Sprint(n, " on ", topic), func() bool { return len(w.on(topic)) >= n })
	return w.on(topic)[:n]
}

func hostOf(a session.Address) string {
	_, host, _ := strings.Cut(a.String(), "://")
	return host
}

func portOf(address string) string {
	_, port, _ := net.SplitHostPort(strings.TrimSuffix(strings.TrimPrefix(address, "http://"), "/"))
	return port
}
