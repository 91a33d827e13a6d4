package e2e

import (
	"net"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/proto"
	"github.com/stretchr/testify/require"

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
	browser := rod.New().WithPanic(func(why any) { t.Fatalf("%v\n%s", why, debug.Stack()) }).ControlURL(chromium.MustLaunch()).MustConnect()
	t.Cleanup(func() { browser.MustClose(); chromium.Cleanup() })
	page := browser.MustPage().Timeout(3*patience).MustSetViewport(width, height, 1, true)
	require.NoError(t, proto.EmulationSetTouchEmulationEnabled{Enabled: true}.Call(page))
	// Note what the page asks of the robot, and any error that it throws. The tablet's date is never right, nor the same twice.
	page.MustEvalOnNewDocument(`
		window.Date = class extends Date { static now() { return Math.random() * 4e12; } constructor() { super(Date.now()); } };
		window.asked = []; window.thrown = [];
		const send = WebSocket.prototype.send;
		WebSocket.prototype.send = function (text) { if (typeof text === "string") asked.push(JSON.parse(text)); send.call(this, text); };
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
		shown, err := p.Eval(`(s, text) => [...document.querySelectorAll(s)].some((e) => e.checkVisibility() && e.textContent.includes(text))`, selector, text)
		return err == nil && shown.Value.Bool() // it fails while the page reloads
	})
}

func (p tablet) untroubled() {
	eventually(p.t, "the trouble to pass", func() bool { return !p.MustElement("#trouble").MustVisible() })
}

// tap taps the element that a selector picks, among those with the given text if there is one.
func (p tablet) tap(selector string, text ...string) {
	p.t.Helper()
	p.shows(selector, strings.Join(text, ""))
	p.MustElementR(selector, ".*"+strings.Join(text, "")).MustTap()
}

func (p tablet) finger(at scene.Point) *proto.InputTouchPoint {
	r := p.MustElement("canvas").MustScrollIntoView().MustShape().Box()
	return &proto.InputTouchPoint{X: r.X + at.X*r.Width, Y: r.Y + at.Y*r.Height}
}

func (p tablet) touch(at scene.Point) { p.Touch.MustStart(p.finger(at)).MustEnd() }

func (p tablet) drag(box scene.Box) {
	from, to := p.finger(scene.Point{X: box.X, Y: box.Y}), p.finger(scene.Point{X: box.X + box.W, Y: box.Y + box.H})
	p.Touch.MustStart(from).MustMove(to)
	time.Sleep(150 * time.Millisecond) // a finger comes to rest; a flick would swallow the next tap
	p.Touch.MustEnd()
}

// box draws round a thing, and returns the frame that was showing. A first box stills the picture, so that the test can look at it.
func (p tablet) box(w *teacher, thing string) int64 {
	w.next()
	for p.drag(scene.Box{X: 0.1, Y: 0.1, W: 0.2, H: 0.2}); ; p.drag(scene.Box{X: 0.1, Y: 0.1, W: 0.2, H: 0.2}) {
		frame := int64(p.MustEval(`() => asked.findLast((q) => q.verb === "pin").body.frame`).Int())
		if s, ok := w.sights.Load(frame); ok {
			if box := truth(thing, s.(protocol.Sight)); box.Intersect(scene.Whole).Area() > 0.99*box.Area() {
				p.drag(box)
				return frame
			}
		}
		p.Keyboard.MustType(input.Escape) // it is out of view, so wait for it
		time.Sleep(300 * time.Millisecond)
	}
}

// photograph saves a screenshot in the folder that WWN_SCREENSHOTS names, if it names one.
func (p tablet) photograph(name string) {
	if folder := os.Getenv("WWN_SCREENSHOTS"); folder != "" {
		time.Sleep(300 * time.Millisecond)
		p.MustScreenshot(filepath.Join(folder, filepath.Base(p.t.Name())+"-"+name+".png"))
	}
}

// delayed returns the address of a relay to a page, which holds everything back on its way there and on its way back.
func delayed(t *testing.T, page string, delay time.Duration) string {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { l.Close() })
	carry := func(to, from net.Conn) {
		before := make(chan struct{})
		close(before)
		for err := error(nil); err == nil; {
			var n int
			data, turn, done := make([]byte, 1<<16), before, make(chan struct{})
			n, err = from.Read(data)
			before = done
			time.AfterFunc(delay, func() {
				defer close(done)
				<-turn
				if _, _ = to.Write(data[:n]); n == 0 {
					to.Close()
				}
			})
		}
	}
	go func() {
		for near, err := l.Accept(); err == nil; near, err = l.Accept() {
			if far, err := net.Dial("tcp", "127.0.0.1:"+portOf(page)); err == nil {
				go carry(far, near)
				go carry(near, far)
			}
		}
	}()
	return "http://" + l.Addr().String() + "/"
}
