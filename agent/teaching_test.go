package agent

import (
	"bytes"
	"image"
	"image/jpeg"
	"image/png"
	"io"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"wwn/agent/store"
	"wwn/brain"
	"wwn/internal/measure/sim"
	"wwn/scene"
	"wwn/teacher/protocol"
)

var onTheLeft = sim.Placing{Bearing: scene.Pose{Pan: -15, Tilt: -5}, Size: 10}

// stillWorld is one whose head does not follow.
func stillWorld(t *testing.T) *world {
	w := newWorld(t, 1)
	w.steering.isFollowingOff = true
	return w
}

func (w *world) ask(verb, payload string) protocol.Response {
	w.Helper()
	m, err := protocol.Parse(verb, []byte(payload))
	require.NoError(w, err)
	return w.do(m)
}

func (w *world) do(m protocol.Message) protocol.Response {
	w.Helper()
	response, err := w.Do(m)
	require.NoError(w, err)
	return response
}

func (w *world) views(label string) []protocol.View {
	return w.do(protocol.Message{Verb: protocol.VerbViews, Label: protocol.Label(label)}).Views
}

func (w *world) exported() store.Contents {
	sealed, err := w.memory.Snapshot().Export()
	require.NoError(w, err)
	var file bytes.Buffer
	_, err = sealed.WriteTo(&file)
	require.NoError(w, err)
	contents, err := store.Check(io.NewSectionReader(bytes.NewReader(file.Bytes()), 0, int64(file.Len())))
	require.NoError(w, err)
	return contents
}

// reboot leaves the engine, head and all, with only what a brain file holds.
func (w *world) reboot() {
	var err error
	w.memory, err = w.exported().Load(brain.Defaults().Parameters)
	require.NoError(w, err)
	w.loseSight()
}

// showToy leaves one toy in the room, and returns its box in the next frame, on which the engine has yet to act.
func (w *world) showToy(seed int, at sim.Placing) scene.Box {
	w.room.SetThings(sim.NewToy(uint64(seed)))
	w.place(w.room.Things[0], at)
	w.receive()
	box, _ := w.truth(w.room.Things[0].Label)
	return box
}

func TestAFullNameMergesItsMostAlikeViews(t *testing.T) {
	t.Parallel()
	w, toys := stillWorld(t), 0
	for extra := 0; extra < 6; toys++ {
		require.NoError(t, w.Teach("toy", w.showToy(toys, onTheLeft)))
		w.act()
		if w.State().Views[0] == 36 {
			extra++
		}
		require.LessOrEqual(t, w.State().Views[0], 36)
	}
	views := w.views("toy")
	require.Greater(t, views[len(views)-1].ID, 36, "later lessons have had neurons of their own")
	for _, photo := range w.memory.Album.Photos() {
		require.Contains(t, views, protocol.View{ID: photo.View})
	}
	found := 0
	for toy := range toys {
		w.reboot()
		box := w.showToy(toy, onTheLeft)
		w.act()
		if w.run(8); w.sight.Box.Overlap(box) > 0.5 {
			found++
		}
	}
	require.Greater(t, found, 36, "a merged view stands for both, even of %d different toys", toys)
}

func TestOneCorrectionEndsAWrongSightingAndSparesTheTrueThing(t *testing.T) {
	t.Parallel()
	for correction, rightName := range map[string]string{`{"say":"not-that","box":%s}`: "", `{"label":"other","box":%s}`: "other"} {
		w := stillWorld(t)
		// The same toy on its side stands in for a look-alike: it is claimed, and is not the view that was taught.
		lookAlike := sim.Placing{Bearing: scene.Pose{Pan: 12, Tilt: 5}, Size: 10, Roll: 24}
		sees := func(at sim.Placing) string {
			w.reboot()
			w.showToy(3, at)
			w.act()
			w.run(20)
			return string(w.sight.Label)
		}
		require.NoError(t, w.Teach("toy", w.showToy(3, onTheLeft)))
		require.Equal(t, "toy", sees(lookAlike))

		w.must(correction, w.boxJSON(w.room.Things[0].Label))
		w.run(20)
		require.EqualValues(t, rightName, w.sight.Label)
		lookAlike.Bearing.Pan, lookAlike.Size = 0, 12
		require.Equal(t, rightName, sees(lookAlike))
		require.Equal(t, "toy", sees(onTheLeft))
	}
}

func TestNothingHereCoversAllThatWasClaimed(t *testing.T) {
	t.Parallel()
	for _, framesLate := range []int{0, 5} {
		w, labels := stillWorld(t), []string{"fish", "kite", "owl", "ball"}
		for _, label := range labels {
			placing := w.room.Thing(label).Path(sim.TimeOf(w.sight.Frame))
			w.place(w.room.Thing(label), placing)
			w.teachNow(label)
		}
		w.run(20)
		meant := w.sight
		require.Len(t, meant.Others, len(labels)-1)
		w.run(framesLate)
		w.must(`{"label":null,"frame":%d}`, meant.Frame)
		photos := w.memory.Album.Photos()
		require.Len(t, slices.DeleteFunc(photos, func(p store.Photo) bool { return p.Label != "" }), len(labels))
		w.run(10)
		require.Empty(t, w.sight.Label)
		w.reboot()
		w.run(20)
		require.Empty(t, w.sight.Label)
	}
}

func TestKeepLearningSaysWhenItIsUnsure(t *testing.T) {
	t.Parallel()
	w := newWorld(t, 1)
	w.teachNow("fish")
	w.run(20)
	renew := func() bool {
		w.run(12)
		return w.ask("lesson", `{"say":"keep-learning","label":"fish"}`).Unsure
	}
	require.False(t, renew())
	require.False(t, renew())
	w.remove("fish")
	require.True(t, renew())
}

func TestViewsAreShownMovedAndRemoved(t *testing.T) {
	t.Parallel()
	w := stillWorld(t)
	require.NoError(t, w.Teach("toy", w.showToy(1, onTheLeft)))
	w.act()
	w.run(30)
	require.NoError(t, w.Teach("toy", w.showToy(2, onTheLeft)))
	w.reboot()
	views := w.views("toy")
	require.Equal(t, []bool{false, true, false}, []bool{views[0].SelfTaught, views[1].SelfTaught, views[2].SelfTaught})
	ids := []int{views[0].ID, views[1].ID, views[2].ID}
	pictures := w.do(protocol.Message{Verb: protocol.VerbThumbnails, Views: append(ids, 999)}).Pictures
	require.Len(t, pictures, 3)
	for i, picture := range pictures {
		require.Equal(t, ids[i], picture.View)
		_, err := jpeg.Decode(bytes.NewReader(picture.Image))
		require.NoError(t, err)
	}
	named := func() string {
		w.run(10)
		return string(w.sight.Label)
	}
	require.Equal(t, "toy", named())

	w.do(protocol.Message{Verb: protocol.VerbMoveView, View: ids[2], To: "doll"})
	require.Equal(t, "doll", named())
	require.Equal(t, "doll", w.memory.Album.Photos()[1].Label)
	w.do(protocol.Message{Verb: protocol.VerbRemoveView, View: ids[2]})
	require.Empty(t, named())
	require.Equal(t, []string{"toy"}, w.State().Labels, "a name goes with its last taught view")
	require.Len(t, w.memory.Album.Photos(), 1)
	_, err := w.Do(protocol.Message{Verb: protocol.VerbRemoveView, View: ids[2]})
	require.ErrorContains(t, err, "there is no view")

	w.ask("undo", "")
	require.Equal(t, "doll", named())
	w.ask("undo", "")
	require.Equal(t, views, w.views("toy"))
	require.Equal(t, "toy", named())
}

func TestAMovedSelfTaughtViewCanBeTaughtToAnotherBrain(t *testing.T) {
	t.Parallel()
	w, other := stillWorld(t), stillWorld(t)
	require.NoError(t, w.Teach("toy", w.showToy(1, onTheLeft)))
	w.act()
	w.run(30)
	own := w.views("toy")[1]
	_, err := w.Do(protocol.Message{Verb: protocol.VerbMoveView, View: own.ID, Label: "owl", To: "doll"})
	require.ErrorContains(t, err, `is of "toy"`)
	w.do(protocol.Message{Verb: protocol.VerbMoveView, View: own.ID, To: "doll"})
	w.ask("forget", `{"label":"toy"}`)

	teaching, err := other.memory.Merging(w.exported())
	require.NoError(t, err)
	require.NoError(t, teaching.Finish())
	require.True(t, other.memory.Album.Photos()[0].Held)
	other.showToy(1, onTheLeft)
	other.act()
	other.run(10)
	require.EqualValues(t, "doll", other.sight.Label)
}

func TestForgettingTakesThePhotosOfAViewThatWasRenamed(t *testing.T) {
	t.Parallel()
	w := stillWorld(t)
	box := w.showToy(1, onTheLeft)
	for _, label := range []string{"a", "b", "b", "b"} {
		require.NoError(t, w.Teach(label, box))
	}
	require.Empty(t, w.views("a"))
	w.ask("forget", `{"label":"b"}`)
	require.Empty(t, w.memory.Album.Photos())
}

func TestALessonComesWithAdviceOnlyIfItNeedsSome(t *testing.T) {
	t.Parallel()
	w := stillWorld(t)
	adviceFor := func(label string, box scene.Box) string {
		return w.do(protocol.Message{Verb: protocol.VerbLesson, Label: protocol.Label(label), Box: &box}).Advice
	}
	require.Empty(t, adviceFor("toy", w.showToy(1, onTheLeft)))
	require.Empty(t, adviceFor("doll", w.showToy(2, onTheLeft)))
	require.Contains(t, adviceFor("copy", w.showToy(1, sim.Placing{Size: 12})), "It looks like “toy”")
	require.Contains(t, adviceFor("speck", w.showToy(3, sim.Placing{Size: 2})), "Bring it closer")

	stripes := &scene.Frame{}
	stripes.Resize(320, 240)
	for i := range stripes.Y {
		stripes.Y[i] = byte(100 + i/320%8*10)
	}
	_, err := w.Step(stripes)
	require.NoError(t, err)
	require.Contains(t, adviceFor("wall", scene.Box{X: 0.4, Y: 0.4, W: 0.2, H: 0.2}), "too plain")
}

func TestAPhotographTeachesAThingAtAnySize(t *testing.T) {
	t.Parallel()
	studio := stillWorld(t)
	box := studio.showToy(4, sim.Placing{Size: 25})
	var file bytes.Buffer
	require.NoError(t, png.Encode(&file, &studio.history.newest().frame.YCbCr))

	for _, size := range []scene.Degrees{4, 10, 30} {
		w := newWorld(t, 2)
		w.steering.isFollowingOff = true
		w.do(protocol.Message{Verb: protocol.VerbPhoto, Label: "toy", Box: &box, Picture: file.Bytes()})
		there := w.showToy(4, sim.Placing{Bearing: scene.Pose{Pan: 8}, Size: size})
		w.act()
		w.run(15)
		require.Greater(t, w.sight.Box.Overlap(there), 0.6, "at %v degrees", size)
		w.ask("undo", "")
		require.Empty(t, w.State().Labels)
	}
}

func TestABadPhotographTeachesNothing(t *testing.T) {
	t.Parallel()
	w := stillWorld(t)
	encoded := func(width, height int) []byte {
		var file bytes.Buffer
		require.NoError(t, png.Encode(&file, image.NewGray(image.Rect(0, 0, width, height))))
		return file.Bytes()
	}
	for cause, picture := range map[string][]byte{
		"not a sound JPEG": []byte("hello"), "damaged": encoded(64, 64)[:50], "3000 x 2": encoded(3000, 2), "blank": encoded(64, 64),
	} {
		_, err := w.Do(protocol.Message{Verb: protocol.VerbPhoto, Label: "toy", Picture: picture})
		require.ErrorContains(t, err, cause)
	}
	for _, box := range []scene.Box{{X: 0.5, Y: 0.5, W: 1e-9, H: 1e-9}, {W: 1, H: 1e-6}, {X: 2, W: 1, H: 1}} {
		_, err := w.Do(protocol.Message{Verb: protocol.VerbPhoto, Label: "toy", Box: &box, Picture: encoded(2048, 2048)})
		require.ErrorContains(t, err, "the box is")
	}
	require.Empty(t, w.State().Labels)
}
