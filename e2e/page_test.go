package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/proto"
	"github.com/stretchr/testify/require"

	"wwn/agent"
	"wwn/internal/needs"
	"wwn/scene"
	"wwn/teacher/protocol"
)

// tablet is Chromium with a touch screen.
type tablet struct {
	*rod.Page
	t *testing.T
}

func openTablet(t *testing.T, url string, width, height int) tablet {
	chromium := launcher.New().Bin(needs.Program(t, "chromium", "chromium-browser", "google-chrome")).Leakless(false).
		NoSandbox(os.Geteuid() == 0).Set("disable-gpu").Set("disable-quic").Set("disable-component-update").
		Set("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
	browser := rod.New().ControlURL(chromium.MustLaunch()).MustConnect()
	t.Cleanup(func() { browser.MustClose(); chromium.Cleanup() })
	page := browser.MustPage().Timeout(4*patience).MustSetViewport(width, height, 1, true)
	require.NoError(t, proto.EmulationSetTouchEmulationEnabled{Enabled: true}.Call(page))
	// Note what the page asks of the robot, and any error that it throws.
	page.MustEvalOnNewDocument(`
		window.asked = []; window.thrown = [];
		const send = WebSocket.prototype.send;
		WebSocket.prototype.send = function (text) { asked.push(JSON.parse(text)); send.call(this, text); };
		onerror = onunhandledrejection = (e) => thrown.push(String(e.reason ?? e));`)
	p := tablet{page.MustNavigate(url).MustWaitLoad(), t}
	t.Cleanup(func() {
		require.Empty(t, p.MustEval(`() => thrown`).Arr())
		if t.Failed() {
			t.Logf("%s shows:\n%s", p.MustInfo().URL, p.MustElement("body").MustText())
		}
	})
	return p
}

func (p tablet) shows(selector, text string) {
	p.t.Helper()
	eventually(p.t, selector+" to show "+text, func() bool {
		element := p.MustElement(selector)
		return element.MustVisible() && strings.Contains(element.MustText(), text)
	})
}

func (p tablet) finger(at scene.Point) *proto.InputTouchPoint {
	r := p.MustElement("canvas").MustShape().Box()
	return &proto.InputTouchPoint{X: r.X + at.X*r.Width, Y: r.Y + at.Y*r.Height}
}

func (p tablet) drag(box scene.Box) {
	p.Touch.MustStart(p.finger(scene.Point{X: box.X, Y: box.Y})).MustMove(p.finger(scene.Point{X: box.X + box.W, Y: box.Y + box.H})).MustEnd()
}

// hold stills the picture as a first box does, and returns the frame that is showing.
func (p tablet) hold() int64 {
	p.drag(scene.Box{X: 0.1, Y: 0.1, W: 0.2, H: 0.2})
	return int64(p.MustEval(`() => asked.findLast((q) => q.verb === "pin").body.frame`).Int())
}

// photograph saves a screenshot in the folder that WWN_SCREENSHOTS names, if it names one.
func (p tablet) photograph(name string) {
	if folder := os.Getenv("WWN_SCREENSHOTS"); folder != "" {
		p.MustScreenshot(filepath.Join(folder, name+".png"))
	}
}

func TestDragABoxNameItAndTheRobotFollows(t *testing.T) {
	for name, size := range map[string][2]int{"tablet": {1024, 640}, "phone": {390, 780}} {
		t.Run(name, func(t *testing.T) {
			const label = `<img src=x> ボール`
			demo := startRobot(t, "demo")
			w, p := dial(t, demo.broker, "demo"), openTablet(t, demo.page, size[0], size[1])
			p.shows("#seeing", "fish")
			w.onTarget("fish", "fish")
			p.photograph(name)

			p.drag(truth("ball", w.sightOf(p.hold())))
			p.MustElement("#label").MustInput(label)
			p.photograph(name + "-naming")
			time.Sleep(agent.KeepFrames + time.Second/2) // naming outlasts the frames that are kept anyway
			p.MustElement("#teach").MustTap()
			p.shows("#outcome", "Learned “"+label)
			p.shows("#seeing", label)
			w.onTarget("ball", label)

			p.MustElementR("#goals button", "fish").MustTap()
			w.onTarget("fish", "fish")
			require.Equal(t, protocol.Label("fish"), w.state.Load().Goal)
			require.True(t, p.MustEval(`() => document.documentElement.scrollWidth <= innerWidth`).Bool())
		})
	}
}

func TestThePageSaysWhatIsWrongAndRecovers(t *testing.T) {
	listen := freeAddress(t)
	demo := startRobot(t, "demo", "--listen", listen)
	p := openTablet(t, demo.page, 1024, 640)
	p.shows("#seeing", "fish")
	p.drag(scene.Box{X: 0.05, Y: 0.5, W: 0.9, H: 0.02})
	p.Keyboard.MustType('l', 'i', 'n', 'e', input.Enter) // the name's field has the focus
	p.shows("#outcome", "too thin")

	require.NoError(t, demo.stop(syscall.SIGTERM))
	p.shows("#trouble", "cannot be reached")
	p.photograph("trouble")
	startRobot(t, "demo", "--listen", listen)
	p.shows("#seeing", "fish")
	require.False(t, p.MustElement("#trouble").MustVisible())
}

func TestOtherSitesCannotReachThePage(t *testing.T) {
	demo := startRobot(t, "demo")
	status := func(host, origin string) int {
		socket, response, _ := websocket.Dial(t.Context(), demo.page+"live", &websocket.DialOptions{Host: host, HTTPHeader: http.Header{"Origin": {origin}}}) //nolint:bodyclose // Dial closes it
		if socket != nil {
			defer socket.CloseNow()
		}
		return response.StatusCode
	}
	require.Equal(t, http.StatusSwitchingProtocols, status("localhost", "http://localhost"))
	require.Equal(t, http.StatusForbidden, status("localhost", "http://site.invalid"))
	require.Equal(t, http.StatusForbidden, status("site.invalid", "http://site.invalid"))
}
