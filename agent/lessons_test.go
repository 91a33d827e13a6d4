package agent

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/fxamacker/cbor/v2"
	"github.com/stretchr/testify/require"

	"wwn/agent/gaze"
	"wwn/brain"
	"wwn/effectors"
	"wwn/internal/measure/sim"
	"wwn/scene"
	"wwn/teacher/protocol"
)

// world is an engine in the simulated room, unpaced.
type world struct {
	testing.TB
	*Engine
	room  *sim.Room
	rig   *sim.Rig
	spare *scene.Frame
	sight protocol.Sight
}

func newWorld(t testing.TB, seed uint64) *world {
	return worldOf(t, brain.Defaults(), sim.NewRoom(seed))
}

func worldOf(t testing.TB, s brain.Settings, room *sim.Room) *world {
	return worldWith(t, Options{Brain: s}, room)
}

func worldWith(t testing.TB, o Options, room *sim.Room) *world {
	w := &world{TB: t, room: room, spare: &scene.Frame{}}
	w.rig = sim.NewRig(w.room, sim.Usual(320, 240), sim.Unpaced)
	o.Gaze, o.KeepFrames = gaze.New(effectors.NewHead(effectors.Defaults(), w.rig), w.rig.Now), KeepFrames
	var err error
	w.Engine, err = New(o)
	require.NoError(t, err)
	t.Cleanup(func() { _ = w.Close() })
	for w.run(1); !w.steering.gaze.Head().Ready(); {
		w.run(1)
	}
	return w
}

func (w *world) receive() {
	require.NoError(w, w.rig.Read(w.Context(), w.spare))
	var err error
	w.spare, err = w.Receive(w.spare)
	require.NoError(w, err)
}

func (w *world) act() {
	var err error
	w.sight, err = w.Act()
	require.NoError(w, err)
}

func (w *world) run(frames int) {
	for range frames {
		w.receive()
		w.act()
	}
}

// say gives a lesson as it would come over the wire.
func (w *world) say(format string, args ...any) (*protocol.Sight, error) {
	l, err := protocol.ParseLesson(fmt.Appendf(nil, format, args...))
	require.NoError(w, err)
	response, err := w.Do(protocol.Message{Verb: protocol.VerbLesson, Lesson: l})
	return response.Sight, err
}

func (w *world) must(format string, args ...any) *protocol.Sight {
	sight, err := w.say(format, args...)
	require.NoError(w, err)
	return sight
}

func (w *world) truth(label string) (scene.Box, scene.Pose) {
	box, pose, known := w.rig.Truth(w.room.Thing(label), w.history.newest().frame.Number)
	require.True(w, known)
	return box, pose
}

func (w *world) boxJSON(label string) string {
	box, _ := w.truth(label)
	text, _ := json.Marshal(box)
	return string(text)
}

func (w *world) teachNow(label string) { w.must(`{"label":%q,"box":%s}`, label, w.boxJSON(label)) }

// off returns how far the head truly is from a thing.
func (w *world) off(label string) scene.Degrees {
	_, pose := w.truth(label)
	return pose.Minus(w.room.Thing(label).Path(sim.TimeOf(w.sight.Frame)).Bearing).Length()
}

// follows runs some frames, in each of which the head must be on the thing.
func (w *world) follows(label string, frames int) {
	w.Helper()
	for range frames {
		w.run(1)
		box, _ := w.truth(label)
		require.EqualValues(w, label, w.sight.Label, "frame %d", w.sight.Frame)
		require.Greater(w, w.sight.Box.Overlap(box), 0.55, "frame %d", w.sight.Frame)
		require.Less(w, w.off(label), scene.Degrees(2.5), "frame %d", w.sight.Frame)
	}
}

func (w *world) remove(label string) (restore func()) {
	thing := w.room.Thing(label)
	path := thing.Path
	thing.Path = func(time.Duration) sim.Placing { return sim.Placing{} }
	return func() { thing.Path = path }
}

func (w *world) learned() []byte {
	var data bytes.Buffer
	_, err := w.memory.Brain.Snapshot().WriteTo(&data)
	require.NoError(w, err)
	return data.Bytes()
}

// taught returns a digest of the saved neurons, without those that the brain has taught itself.
func (w *world) taught() (digests [][32]byte) {
	var saved struct {
		Shared struct{ Neurons []cbor.RawMessage }
	}
	require.NoError(w, cbor.Unmarshal(w.learned(), &saved))
	for _, n := range saved.Shared.Neurons {
		if !bytes.Contains(n, []byte("self_taught")) {
			digests = append(digests, sha256.Sum256(n))
		}
	}
	require.NotEmpty(w, digests)
	return digests
}

func TestOneBoxIsEnoughToFollowAnyThing(t *testing.T) {
	t.Parallel()
	for seed, label := range []string{"fish", "kite", "owl", "ball"} {
		w := newWorld(t, uint64(seed))
		w.teachNow(label)
		w.run(20)
		w.follows(label, 300)
	}
}

func TestTheHeadHoldsForALesson(t *testing.T) {
	t.Parallel()
	w := newWorld(t, 1)
	for range 15 {
		w.teachNow("kite")
		w.run(2)
	}
	require.Zero(t, w.steering.gaze.Head().Pose())
	require.EqualValues(t, "kite", w.sight.Label)
}

func TestWithTheThingGoneItSeesNothingUntilItIsBack(t *testing.T) {
	t.Parallel()
	w := newWorld(t, 1)
	w.teachNow("fish")
	w.run(40)
	restore := w.remove("fish")
	w.run(3)
	for range 55 {
		w.run(1)
		require.Empty(t, w.sight.Label)
	}
	restore()
	w.run(20)
	w.follows("fish", 10)
}

func TestALateLessonTeachesTheFrameThatWasSeen(t *testing.T) {
	t.Parallel()
	w := newWorld(t, 1)
	w.teachNow("fish")
	w.run(30)
	frame, box := w.sight.Frame, w.boxJSON("ball")
	require.NoError(t, w.history.pin(new(protocol.Number(frame)), w.camera.now))
	w.follows("fish", 100)
	_, err := w.say(`{"frame":%d,"label":"ball","box":%s}`, frame+1, box)
	require.ErrorContains(t, err, "is gone")
	_, err = w.say(`{"frame":%d,"label":"ball","box":%s}`, frame+1000, box)
	require.ErrorContains(t, err, "yet to come")

	w.must(`{"frame":%d,"label":"ball","box":%s}`, frame, box)
	w.run(20)
	w.follows("ball", 40)
	_, err = w.say(`{"frame":%d,"label":"ball","box":%s}`, frame, box)
	require.ErrorContains(t, err, "is gone", "the pin's lease has run out")
}

func TestLookForChoosesAndNeverTeaches(t *testing.T) {
	t.Parallel()
	w := newWorld(t, 1)
	w.teachNow("owl")
	w.teachNow("fish")
	before := w.taught()
	w.run(20)
	w.follows("fish", 5)
	w.must(`{"say":"look-for","label":"owl"}`)
	w.run(20)
	w.follows("owl", 5)
	w.remove("owl")
	w.run(3)
	for range 30 {
		w.run(1)
		require.Empty(t, w.sight.Label, "neither the wall nor the fish is the owl")
	}
	w.must(`{"say":"look-for","label":null}`)
	w.run(5 * sim.Rate) // in which it looks round
	w.follows("fish", 5)
	require.Equal(t, before, w.taught())
	_, err := w.say(`{"say":"look-for","label":"unicorn"}`)
	require.ErrorContains(t, err, `"unicorn" has not been taught`)
}

func TestWhatIsThere(t *testing.T) {
	t.Parallel()
	w := newWorld(t, 1)
	w.teachNow("owl")
	w.teachNow("fish")
	w.run(5)
	before := w.learned()
	for thing, want := range map[string]protocol.Label{"owl": "owl", "fish": "fish", "kite": ""} {
		box, _ := w.truth(thing)
		require.Equal(t, want, w.must(`{"say":"what-is-there","point":[%v,%v]}`, box.Centre().X, box.Centre().Y).Label)
	}
	require.Equal(t, before, w.learned())
}

func TestNotThatLetsGoUntilItIsTaughtAgain(t *testing.T) {
	t.Parallel()
	for _, lesson := range []string{`{"say":"not-that"}`, `{"say":"not-that","frame":26}`, `{"label":null}`} {
		w := newWorld(t, 1)
		for range 20 {
			w.teachNow("fish")
			w.run(1)
		}
		w.run(10)
		w.must("%s", lesson)
		for range 15 {
			w.run(1)
			require.Empty(t, w.sight.Label, lesson)
		}
		_, err := w.say(`{"say":"not-that"}`)
		require.ErrorContains(t, err, "nothing was claimed")
		w.teachNow("fish")
		w.run(15)
		w.follows("fish", 30)
	}
}

func TestTheNewerOfTwoNamesForOneThingWins(t *testing.T) {
	t.Parallel()
	for _, lessons := range []int{1, 40} {
		w := newWorld(t, 1)
		for range lessons {
			w.must(`{"label":"fsih","box":%s}`, w.boxJSON("fish"))
			w.run(1)
		}
		w.run(30)
		w.teachNow("fish")
		w.run(15)
		w.follows("fish", 200)
	}
}

func TestAThingThatLeftTheViewWhileItWasNamedIsLookedFor(t *testing.T) {
	t.Parallel()
	w := newWorld(t, 1)
	frame, box := w.sight.Frame, w.boxJSON("owl")
	w.teachNow("fish")
	w.steering.heldAt = &scene.Pose{Pan: 30}
	w.run(20)
	w.steering.heldAt = nil
	w.must(`{"frame":%d,"label":"owl","box":%s}`, frame, box)
	w.run(30)
	w.follows("owl", 10)
}

func TestNothingHereCoversEverythingInView(t *testing.T) {
	t.Parallel()
	w := newWorld(t, 1)
	w.teachNow("owl")
	w.teachNow("fish")
	w.must(`{"label":null}`)
	w.run(5)
	require.Empty(t, w.sight.Label)
}

func TestNotThatMeansWhatWasSaidOfThatFrame(t *testing.T) {
	t.Parallel()
	w := newWorld(t, 1)
	w.teachNow("owl")
	w.teachNow("fish")
	w.run(2)
	owl, _ := w.truth("owl")
	w.must(`{"say":"what-is-there","point":[%v,%v]}`, owl.Centre().X, owl.Centre().Y)
	w.must(`{"say":"not-that","frame":%d}`, w.sight.Frame)
	w.run(25)
	w.follows("owl", 5)
}

func TestKeepLearningNeverRenamesWhatAttentionHasMovedTo(t *testing.T) {
	t.Parallel()
	w := newWorld(t, 1)
	w.teachNow("owl")
	w.teachNow("fish")
	w.run(2)
	frame := w.sight.Frame
	w.must(`{"say":"keep-learning","label":"fish","teacher":"a"}`)
	_, err := w.say(`{"say":"keep-learning","label":"owl","teacher":"b"}`)
	require.ErrorContains(t, err, "someone else")
	w.remove("fish")
	w.run(40)
	require.EqualValues(t, "owl", w.sight.Label)
	before := w.learned()
	_, err = w.say(`{"say":"keep-learning","label":"carp","frame":%d}`, frame)
	require.ErrorContains(t, err, `turned to "owl"`)
	w.must(`{"say":"keep-learning","label":"fish","teacher":"a"}`)
	w.run(5)
	require.Equal(t, before, w.learned())
}

func TestKeepLearningLearnsNewViewsWhileRenewed(t *testing.T) {
	t.Parallel()
	w := newWorld(t, 1)
	_, err := w.say(`{"say":"keep-learning","label":"fish"}`)
	require.ErrorContains(t, err, "nothing is being followed")
	w.teachNow("fish")
	w.run(20)
	fish, began := w.room.Thing("fish"), w.sight.Frame
	path := fish.Path
	fish.Path = func(at time.Duration) sim.Placing {
		p := path(at)
		p.Roll += scene.Degrees(30 * (at - sim.TimeOf(began)).Seconds())
		return p
	}
	for range 12 {
		w.must(`{"say":"keep-learning","label":"fish"}`)
		w.run(10)
		require.EqualValues(t, "fish", w.sight.Label)
	}
	neurons, _ := w.memory.Brain.Neurons()
	require.Greater(t, neurons, 1)
	w.run(sim.Rate)
	lapsed := w.taught()
	w.run(10)
	require.Equal(t, lapsed, w.taught())
}

func TestAFullNameEndsOnlyItsOwnHold(t *testing.T) {
	t.Parallel()
	w := newWorld(t, 1)
	w.teachNow("owl")
	w.teachNow("fish")
	w.run(2)
	w.must(`{"say":"keep-learning","label":"fish","teacher":"a"}`)
	require.ErrorIs(t, w.noteLearning(w.history.newest().frame, brain.Percept{Full: true}), errNoRoom, "as after another teacher's box")
	w.must(`{"say":"keep-learning","label":"fish","teacher":"a","renew":true}`)
}

func TestWhatIsPointedOutKeepsAttention(t *testing.T) {
	t.Parallel()
	w := newWorld(t, 1)
	w.teachNow("owl")
	w.teachNow("fish")
	w.run(2)
	owl, _ := w.truth("owl")
	w.must(`{"say":"what-is-there","point":[%v,%v]}`, owl.Centre().X, owl.Centre().Y)
	restore := w.remove("owl") // It is hidden for a moment, while the brain is not yet sure of it.
	w.run(4)
	restore()
	w.run(25)
	w.follows("owl", 5)
	require.Empty(t, w.State().Goal)
}

func TestKeepLearningDoesNotLearnTheWall(t *testing.T) {
	t.Parallel()
	w := newWorld(t, 1)
	w.teachNow("fish")
	w.run(20)
	w.remove("fish")
	w.run(3)
	before := w.learned()
	w.must(`{"say":"keep-learning","label":"fish"}`)
	w.run(20)
	require.Equal(t, before, w.learned())
}
