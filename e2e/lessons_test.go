package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"wwn/internal/measure/sim"
	"wwn/scene"
	"wwn/teacher/protocol"
)

func boxJSON(thing string, s protocol.Sight) string {
	box, _ := json.Marshal(truth(thing, s))
	return string(box)
}

// holds checks that each of the next sights has a name.
func (w *teacher) holds(label protocol.Label, sights int) {
	w.t.Helper()
	for range sights {
		require.Equal(w.t, label, w.next().Label)
	}
}

func TestUnnamedLessonsThatCrossGetNamesOfTheirOwn(t *testing.T) {
	r := startRobot(t, "run", "--camera", "sim")
	w, raw := dial(t, r.as(protocol.Viewer), "robot"), newWire(t, r.as(protocol.Teacher))
	s := w.next()
	for _, thing := range []string{"owl", "kite"} {
		raw.send("lesson", fmt.Sprintf(`{"say":"new-thing","frame":%d,"box":%s}`, s.Frame, boxJSON(thing, s)))
	}
	for n, response := range raw.await("response/lesson", 2) {
		require.Contains(t, response, fmt.Sprintf(`"label":"thing %d"`, n+1))
	}
}

func TestUnnamedThingsOfTwoBrainsStayApart(t *testing.T) {
	t.Parallel()
	w := dial(t, startRobot(t, "run", "--camera", "sim").as(protocol.Owner), "robot")
	w.teach("owl", "thing 1")
	owl := w.download()
	w.must("forget", `{"label":"thing 1"}`)
	w.teach("kite", "thing 1")

	for range 2 { // The second time, it knows the owl again by its photo.
		require.NoError(t, w.upload("merge", owl))
		w.knows("thing 1", "thing 2")
		w.teach("kite", "thing 1")
	}
	w.must("forget", `{"label":"thing 2"}`)

	require.NoError(t, w.upload("replace", owl))
	require.Equal(t, [][]string{{"thing 2"}, {"thing 2"}, {"thing 2"}}, w.setAside(), "the kite makes way for the owl")
	w.must("forget", `{"label":"thing 1"}`)
	w.must("restore", "")
	eventually(t, "the kite", func() bool { s := w.next(); return s.Label == "thing 2" && s.Box.Overlap(truth("kite", s)) > 0.5 })
}

func TestALateRenewalDoesNotNameTheNextThing(t *testing.T) {
	t.Parallel()
	for _, renewal := range []string{`{"say":"keep-learning","label":"fish","renew":true}`, `{"say":"keep-learning","label":"fish"}`} {
		r := startRobot(t, "run", "--camera", "sim", "--brain", filepath.Join(t.TempDir(), "brain"))
		w := dial(t, r.as(protocol.Teacher), "robot")
		w.teach("owl", "owl")
		w.teach("fish", "fish")
		w.must("lesson", fmt.Sprintf(`{"say":"keep-learning","label":"fish","frame":%d}`, w.next().Frame))
		w.must("lesson", renewal)
		w.must("lesson", `{"say":"look-for","label":"owl"}`)
		time.Sleep(5 * time.Second)
		w.must("lesson", `{"say":"look-for","label":null}`)
		w.holds("owl", 3)
		for range 25 {
			require.ErrorContains(t, w.try("lesson", renewal), "has ended")
		}
		w.holds("owl", sim.Rate)
		require.NoError(t, r.stop(os.Interrupt))
	}
}

func TestOrdersOutlastAPowerCut(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "brain")
	var r *robot
	var w *teacher
	boot := func() {
		if r != nil {
			require.Error(t, r.stop(syscall.SIGKILL))
		}
		r = startRobot(t, "run", "--camera", "sim", "--head", "sim", "--brain", file)
		w = dial(t, r.as(protocol.Owner), "robot")
		w.must("health", "")
		w.until("its state", func(*protocol.State) bool { return true })
	}
	onDisk := func(words string) {
		eventually(t, words, func() bool { data, _ := os.ReadFile(file + ".orders"); return strings.Contains(string(data), words) })
	}
	boot()
	w.must("follow", `{"on":false}`)
	w.teach("owl", "owl")
	w.awaitSave(w.teach("fish", "fish"))
	w.must("lesson", `{"say":"look-for","label":"owl"}`)
	onDisk("owl")

	boot()
	require.Equal(t, []any{false, protocol.Label("owl")}, []any{w.state.Load().Follow, w.state.Load().Goal})
	eventually(t, "the owl", func() bool { return w.next().Label == "owl" })
	for range 2 * sim.Rate {
		require.Less(t, w.next().Pose.Length(), slack)
	}
	w.must("follow", `{"on":true}`)
	w.must("head", `{"pose":{"pan":-20,"tilt":5}}`)
	onDisk("held")

	boot()
	require.Equal(t, "held", w.state.Load().Head)
	eventually(t, "the pose", func() bool { return w.next().Pose.Minus(scene.Pose{Pan: -20, Tilt: 5}).Length() < slack })
	w.must("set", `{"paused":true}`)
	onDisk("paused")

	boot()
	require.True(t, w.state.Load().Paused)
}

func TestADeadCameraNamesNothingAndTeachesNothing(t *testing.T) {
	c := film(t, 10)
	r := startRobot(t, "run", "--camera", c.video)
	w, home := dial(t, r.as(protocol.Teacher), "robot"), newWire(t, r.as(protocol.Viewer))
	seen := func(label string) {
		eventually(t, "seen to be "+label, func() bool {
			all := home.on("seen")
			return len(all) > 0 && all[len(all)-1] == `{"label":`+label+`}`
		})
	}
	frame := w.next().Frame
	_, err := w.Teach(t.Context(), protocol.Lesson{Frame: new(protocol.Number(frame)), Label: "owl", Box: &c.boxes[frame%10]})
	require.NoError(t, err)
	seen(`"owl"`)
	p := openTablet(t, r.page+"#"+r.secret(protocol.Teacher), 1100, 700)
	p.shows("#seeing", "owl")
	p.drag(scene.Box{X: 0.1, Y: 0.1, W: 0.2, H: 0.2})

	require.NoError(t, os.Rename(c.video, c.video+".away"))
	seen("null")
	p.shows("#seeing", "No picture")
	p.shows("#actions", "")
	require.True(t, w.state.Load().Blind && p.MustElement("#not-that").MustDisabled())
	for _, lesson := range []string{`{"label":"wall","box":[0.1,0.1,0.3,0.3]}`, `{"say":"what-is-there","point":[0.5,0.5]}`, `{"say":"keep-learning","label":"owl"}`} {
		require.ErrorContains(t, w.try("lesson", lesson), "camera is not working")
	}
	require.NoError(t, os.Rename(c.video+".away", c.video))
	seen(`"owl"`)
	p.shows("#seeing", "owl")
}

func TestNamesThatWouldMisleadAreRefused(t *testing.T) {
	w := dial(t, startRobot(t, "run", "--camera", "sim").as(protocol.Teacher), "robot")
	w.teach("owl", "owl")
	w.teach("kite", "kite")
	for name, cause := range map[string]string{
		"nothing": "own word", "Nothing": "own word", "(anything)": "own word", `no\u200bthing`: "own word",
		`\u200b\u200d`: "cannot be seen", `\u3164`: "cannot be seen", `o\u200bwl`: "looks just like", `\u202efish`: "turns the text round",
	} {
		require.ErrorContains(t, w.try("lesson", `{"label":"`+name+`","box":[0.4,0.4,0.2,0.2]}`), cause, name)
		require.ErrorContains(t, w.try("rename", `{"label":"kite","to":"`+name+`"}`), cause, name)
	}
	w.must("rename", `{"label":"kite","to":"👩\u200d🔬"}`) // A joiner inside a name is fine.
}

func TestEditsAndStepsKeepHoldOfTheThing(t *testing.T) {
	t.Parallel()
	w := dial(t, startRobot(t, "run", "--camera", "sim").as(protocol.Owner), "robot")
	for _, thing := range []string{"owl", "kite", "ball", "fish"} {
		w.teach(thing, protocol.Label(thing))
	}
	eventually(t, "the fish", func() bool { return w.next().Label == "fish" })
	for _, edit := range [][2]string{{"rename", `{"label":"owl","to":"bird"}`}, {"undo", ""}, {"forget", `{"label":"kite"}`}} {
		began := w.next().Frame
		w.must(edit[0], edit[1])
		w.holds("fish", 10)
		for frame := began; frame < w.sight.Load().Frame; frame++ {
			if s, ok := w.sights.Load(frame); ok {
				require.EqualValues(t, "fish", s.(protocol.Sight).Label, edit[0])
			}
		}
	}

	w.must("set", `{"paused":true}`)
	for range 4 {
		time.Sleep(time.Second)
		before := w.sight.Load()
		w.must("step", "")
		eventually(t, "a step", func() bool { return w.sight.Load() != before })
		s := *w.sight.Load()
		require.EqualValues(t, "fish", s.Label)
		require.Greater(t, s.Box.Overlap(truth("fish", s)), 0.5)
	}

	w.must("lesson", `{"say":"look-for","label":"fish"}`)
	w.must("rename", `{"label":"fish","to":"carp"}`)
	require.EqualValues(t, "carp", w.state.Load().Goal)
	w.must("undo", "")
	require.EqualValues(t, "fish", w.state.Load().Goal)
}
