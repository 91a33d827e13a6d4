package e2e

import (
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"wwn/internal/sim"
	"wwn/scene"
	"wwn/teacher/client"
	"wwn/teacher/protocol"
	"wwn/teacher/session"
)

// room is the one that the program simulates, so a test knows where its things truly are.
var room = sim.NewRoom(sim.UsualSeed)

// teacher watches a robot over MQTT.
type teacher struct {
	*client.Client
	t        *testing.T
	sight    atomic.Pointer[protocol.Sight]
	sights   sync.Map // by frame
	state    atomic.Pointer[protocol.State]
	online   atomic.Bool
	previews atomic.Int64
}

func dial(t *testing.T, broker session.Address, id protocol.ID) *teacher {
	w := &teacher{t: t}
	var err error
	w.Client, err = client.Dial(broker, id, client.Handlers{
		Sight: func(s protocol.Sight) { w.sights.Store(s.Frame, s); w.sight.Store(&s) }, State: func(s protocol.State) { w.state.Store(&s) },
		Available: w.online.Store, Preview: func([]byte) { w.previews.Add(1) },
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

func (w *teacher) teach(thing string, label protocol.Label) {
	s := w.next()
	_, err := w.Teach(w.t.Context(), protocol.Lesson{Request: protocol.Request{Frame: new(protocol.Number(s.Frame))}, Label: label, Box: new(truth(thing, s))})
	require.NoError(w.t, err)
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
