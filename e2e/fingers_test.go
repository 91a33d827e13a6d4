package e2e

import (
	"bytes"
	"fmt"
	"image"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket/wsjson"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"
	"github.com/stretchr/testify/require"

	"wwn/scene"
	"wwn/teacher/protocol"
)

// sent returns how many requests with some text in them the page has made.
func (p tablet) sent(text string) int {
	return p.MustEval(`(text) => asked.filter((q) => JSON.stringify(q).includes(text)).length`, text).Int()
}

func TestADoubleTapDoesOneThing(t *testing.T) {
	onBothScreens(t, func(t *testing.T, p tablet, w *teacher) {
		w.must("head", `{"do":"home"}`)
		for n, thing := range []string{"owl", "kite"} {
			p.box(w, thing)
			p.doubleTap("#teach")
			p.shows("#outcome", fmt.Sprintf("Learned “thing %d”", n+1))
		}
		p.doubleTap("#undo")
		p.shows("#outcome", "Undid teaching “thing 2”")
		p.tap(".edit[aria-label*=thing]")
		p.doubleTap("#forget")
		p.shows("#question", "Forget “thing 1”?")
		p.tap("#no")
		require.Equal(t, []int{2, 1, 0, 0, 0}, []int{p.sent("new-thing"), p.sent("undo"), p.sent("not-that"), p.sent("keep-learning"), p.sent("forget")})
		w.knows("fish", "thing 1")

		p.tap("#tabs button", "Owner")
		p.doubleTap("#head [value=up]")
		require.Equal(t, 2, p.sent("tilt"), "an arrow is meant to be tapped again and again")
	})
}

func TestAPinchIsNoLessonAndCancelLeavesNothing(t *testing.T) {
	p := openTablet(t, startRobot(t, "demo").page, 390, 844)
	p.shows("#seeing", "fish")
	p.drag(scene.Box{X: 0.1, Y: 0.1, W: 0.2, H: 0.2})
	p.Keyboard.MustType('o', 'o', 'p', 's')
	p.tap("#cancel")
	p.drag(scene.Box{X: 0.1, Y: 0.1, W: 0.2, H: 0.2})
	require.Empty(t, p.MustElement("#label").MustProperty("value").Str())
	p.Keyboard.MustType(input.Escape)

	fingers := func(apart float64) []*proto.InputTouchPoint {
		one, other := p.finger(scene.Point{X: 0.5 - apart, Y: 0.5 - apart}), p.finger(scene.Point{X: 0.5 + apart, Y: 0.5 + apart})
		one.ID, other.ID = new(0.0), new(1.0)
		return []*proto.InputTouchPoint{one, other}
	}
	near, far := fingers(0.05), fingers(0.3)
	p.Touch.MustStart(near[0]).MustStart(near...).MustMove(far...).MustEnd()
	time.Sleep(time.Second / 2)
	require.False(t, p.MustElement("#naming").MustVisible())
	require.Zero(t, p.sent("what-is-there"))
}

func TestThePagesRequestsActInTheirOrder(t *testing.T) {
	demo := startRobot(t, "demo")
	w, socket := dial(t, demo.broker, "demo"), enter(t, demo.page, "")
	w.until("the fish", func(s *protocol.State) bool { return len(s.Labels) == 1 })
	const renamings = 50 // Each works only after the one before.
	name := func(n int) string { return "fish" + strings.Repeat("!", n) }
	for n := range renamings {
		require.NoError(t, wsjson.Write(t.Context(), socket, map[string]any{"verb": "rename", "body": map[string]string{"label": name(n), "to": name(n + 1)}}))
	}
	w.until("the last name", func(s *protocol.State) bool { return s.Labels[0] == name(renamings) })
}

func TestTheAlphaSliderActsAsItSlidesAndNeverSticks(t *testing.T) {
	demo := startRobot(t, "demo")
	w, p := dial(t, demo.broker, "demo"), openTablet(t, demo.page, 1100, 700)
	p.tap("#tabs button", "Attention")
	p.middleOf("#alpha")
	slider := p.MustElement("#alpha").MustShape().Box()
	slide := func(to float64) { p.Mouse.MustMoveTo(slider.X+8+to*(slider.Width-16), slider.Y+slider.Height/2) }
	slide(0.3)
	p.Mouse.MustDown(proto.InputMouseButtonLeft)
	for _, alpha := range []float64{0.8, 0.3} { // It ends where it began, so the browser reports no change.
		slide(alpha)
		w.until("alpha, with the finger still down", func(s *protocol.State) bool { return s.Alpha == alpha })
	}
	p.Mouse.MustUp(proto.InputMouseButtonLeft)
	w.must("set", `{"alpha":0.65}`)
	p.shows("#alpha-is", "0.65")
}

func TestMessagesAndTheHeaderFitAPhone(t *testing.T) {
	for name, size := range map[string][2]int{"upright": {390, 844}, "lying": {667, 320}} {
		t.Run(name, func(t *testing.T) {
			demo := startRobot(t, "demo", "--id", "kitchen-window")
			w, p := dial(t, demo.broker, "kitchen-window"), openTablet(t, demo.page, size[0], size[1])
			isWhole := func(selectors ...string) {
				t.Helper()
				for _, selector := range selectors {
					require.True(t, p.MustElement(selector).MustEval(`() => {
						const r = this.getBoundingClientRect();
						return r.height > 0 && r.top >= 0 && r.left >= 0 && r.bottom <= innerHeight && r.right <= innerWidth &&
							this.scrollWidth <= this.clientWidth + 1 && this.scrollHeight <= this.clientHeight + 1;
					}`).Bool(), selector)
				}
			}
			p.shows("#seeing", "fish")
			w.must("rename", `{"label":"fish","to":"grandmother's orange goldfish"}`)
			w.must("head", `{"do":"home"}`)
			w.teach("owl", "the little brown owl")
			p.shows("#seeing", "Also sees")
			p.photograph("things")
			isWhole("#robot", "#role", "#seeing", "#picture", "#keep", "#not-that", "#undo")

			p.tap("#tabs button", "Owner")
			p.tap("#learning button", "Nothing")
			p.choose("#replace", write(t, "letter", "Dear robot"))
			p.shows("#outcome", "not a brain file")
			p.shows("#trouble", "Learning is switched off")
			p.photograph("messages")
			isWhole("#robot", "#seeing", "#outcome", "#trouble")
			require.True(t, p.MustEval(`() => document.documentElement.scrollWidth <= innerWidth`).Bool())
		})
	}
}

func TestAThumbnailAtTheFramesEdgeHasNoGreenBar(t *testing.T) {
	w := dial(t, startRobot(t, "run", "--camera", "sim").as(protocol.Teacher), "robot")
	w.next()
	w.must("lesson", `{"label":"edge","box":[0,0.2,0.12,0.5]}`)
	picture, _, err := image.Decode(bytes.NewReader(w.must("thumbnails", "").Pictures[0].Image))
	require.NoError(t, err)
	for x := range picture.Bounds().Dx() {
		r, g, b, _ := picture.At(x, picture.Bounds().Dy()/2).RGBA()
		require.False(t, r < 0x2000 && g > 0x6000 && b < 0x2000, "column %d", x)
	}
}
