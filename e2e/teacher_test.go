package e2e

import (
	"bytes"
	"io"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"wwn/internal/measure/sim"
	"wwn/scene"
	"wwn/teacher/client"
	"wwn/teacher/protocol"
	"wwn/teacher/session"
)

// room is the one that the program simulates, so a test knows where its things truly are.
var room = sim.NewRoom(sim.UsualSeed)

// slack is by how much the head is reckoned to stop short of an order.
const slack scene.Degrees = 0.4

// teacher watches a robot over MQTT.
type teacher struct {
	*client.Client
	t      testing.TB
	sight  atomic.Pointer[protocol.Sight]
	sights sync.Map // by frame
	state  atomic.Pointer[protocol.State]
	online atomic.Bool
}

func dial(t testing.TB, broker session.Address, id protocol.ID) *teacher {
	w := &teacher{t: t}
	var err error
	w.Client, err = client.Dial(broker, id, client.Handlers{
		Sight: func(s protocol.Sight) { w.sights.Store(s.Frame, s); w.sight.Store(&s) }, State: func(s protocol.State) { w.state.Store(&s) },
		Available: w.online.Store,
	})
	require.NoError(t, err)
	t.Cleanup(w.Close)
	return w
}

// next returns a sight that is yet to come.
func (w *teacher) next() protocol.Sight {
	w.t.Helper()
	old := w.sight.Load()
	eventually(w.t, "a sight from a robot that is online", func() bool { return w.online.Load() && w.sight.Load() != old })
	return *w.sight.Load()
}

func (w *teacher) sightOf(frame int64) protocol.Sight {
	eventually(w.t, "a frame's sight", func() bool { _, ok := w.sights.Load(frame); return ok })
	s, _ := w.sights.Load(frame)
	return s.(protocol.Sight)
}

func truth(thing string, s protocol.Sight) scene.Box {
	return room.Thing(thing).Seen(s.Frame, s.Pose, 640, 480)
}

// teach boxes a thing in the next frame, and returns the brain's revision.
func (w *teacher) teach(thing string, label protocol.Label) int64 {
	return w.teachOn(w.next(), thing, label)
}

func (w *teacher) teachOn(s protocol.Sight, thing string, label protocol.Label) int64 {
	r, err := w.Teach(w.t.Context(), protocol.Lesson{Frame: new(protocol.Number(s.Frame)), Label: label, Box: new(truth(thing, s))})
	require.NoError(w.t, err)
	return r.Revision
}

func (w *teacher) ask(verb, body string) (protocol.Response, error) {
	m, err := protocol.Parse(verb, []byte(body))
	require.NoError(w.t, err)
	return w.Ask(w.t.Context(), m)
}

func (w *teacher) try(verb, body string) error {
	_, err := w.ask(verb, body)
	return err
}

func (w *teacher) must(verb, body string) protocol.Response {
	w.t.Helper()
	r, err := w.ask(verb, body)
	require.NoError(w.t, err)
	return r
}

func (w *teacher) download() []byte {
	w.t.Helper()
	var file bytes.Buffer
	require.NoError(w.t, w.Download(w.t.Context(), func(int64) io.Writer { return &file }))
	return file.Bytes()
}

func (w *teacher) upload(verb string, file []byte) error {
	_, err := w.Upload(w.t.Context(), verb, bytes.NewReader(file), int64(len(file)))
	return err
}

// knows checks the names in the robot's state, which arrives before any response that it led to.
func (w *teacher) knows(labels ...string) {
	w.t.Helper()
	require.Equal(w.t, append([]string{}, labels...), w.state.Load().Labels)
}

func (w *teacher) until(what string, wanted func(*protocol.State) bool) {
	w.t.Helper()
	eventually(w.t, what, func() bool { s := w.state.Load(); return s != nil && wanted(s) })
}

// onTarget waits for a second's run of sights with the right name, in which the
// head points at the thing and the thing is in the middle of the picture.
func (w *teacher) onTarget(thing string, label protocol.Label) {
	w.t.Helper()
	run := 0
	eventually(w.t, "the head to follow the "+thing, func() bool {
		s := w.next()
		off := room.Thing(thing).Path(sim.TimeOf(s.Frame)).Bearing.Minus(s.Pose).Length()
		if run++; s.Label != label || off > 3 || !scene.Around(scene.Whole.Centre(), 0.1, 0.1).Contains(s.Box.Centre()) {
			run = 0
		}
		return run == sim.Rate
	})
}
