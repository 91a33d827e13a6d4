package e2e

import (
	"bytes"
	"encoding/json"
	"image"
	_ "image/png"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"wwn/agent/store"
	"wwn/brain"
	"wwn/internal/measure/sim"
	"wwn/scene"
	"wwn/teacher/hass"
	"wwn/teacher/protocol"
)

func TestTeachingIsAnsweredSavedAndUndone(t *testing.T) {
	t.Parallel()
	onBothBrokers(t, func(t *testing.T, s site) {
		w := dial(t, s.as(protocol.Teacher), "robot")
		w.teach("owl", "owl")
		revision := w.teach("fish", "fsih")
		w.until("the lesson to be saved", func(s *protocol.State) bool { return *s.Saved >= revision })
		onDisk, err := store.Read(s.brain, brain.Defaults())
		require.NoError(t, err)
		require.Equal(t, []string{"owl", "fsih"}, onDisk.Brain.Labels())

		w.must("rename", `{"label":"fsih","to":"金魚 <b>","teacher":"a"}`)
		w.onTarget("fish", "金魚 <b>")
		require.ErrorContains(t, w.try("undo", `{"teacher":"b"}`), "someone else's")
		w.must("undo", `{"teacher":"a"}`)
		require.Equal(t, []string{"owl", "fsih"}, w.state.Load().Labels)
		w.must("undo", "")
		require.Equal(t, []string{"owl"}, w.state.Load().Labels)

		for _, verb := range []string{"thumbnails", "weights"} {
			pictures := w.must(verb, "").Pictures
			require.Equal(t, "owl", pictures[0].Title)
			_, _, err = image.Decode(bytes.NewReader(pictures[0].Image))
			require.NoError(t, err)
		}
		revision = w.must("forget", `{"label":"owl"}`).Revision
		require.ErrorContains(t, w.try("undo", ""), "nothing to undo")
		require.ErrorContains(t, w.try("forget", `{"label":"owl"}`), "not been taught")
		w.until("the forgetting to be saved", func(s *protocol.State) bool { return *s.Saved >= revision })
		require.NotContains(t, string(read(t, s.brain)), "\xFF\xD8\xFF", "no JPEG is left")
	})
}

func TestADuplicateActsOnceAndAStaleCommandNotAtAll(t *testing.T) {
	t.Parallel()
	onBothBrokers(t, func(t *testing.T, s site) {
		w := newWire(t, s.as(protocol.Teacher))
		w.await("sight", 1)
		const lesson = `{"transaction":"t1","label":"wall","box":[0.4,0.4,0.2,0.2]}`
		for n := range 2 {
			w.send("lesson", lesson)
			require.Regexp(t, `^\{"transaction":"t1","status":"ok",("advice":"[^"]*",)?"revision":1\}$`, w.await("response/lesson", n+1)[n])
		}
		w.await("sight", 3*sim.Rate)
		w.send("lesson", `{"frame":0,"label":"old","box":[0.4,0.4,0.2,0.2]}`)
		require.Contains(t, w.await("response/lesson", 3)[2], "frame 0 is gone")
		w.send("request/rename", `{"transaction":5,"label":"mug"}`)
		require.Regexp(t, `"transaction":5,"status":"error".*rename that`, w.await("response/rename", 1)[0])
	})
}

func TestSupervisionEndsWhenItsTeacherVanishes(t *testing.T) {
	t.Parallel()
	onBothBrokers(t, func(t *testing.T, s site) {
		w, gone := dial(t, s.as(protocol.Teacher), "robot"), dial(t, s.as(protocol.Teacher), "robot")
		w.teach("fish", "fish")
		w.next()
		began := gone.must("lesson", `{"say":"keep-learning","label":"fish","teacher":"gone"}`).Revision
		const another = `{"say":"keep-learning","label":"fish","teacher":"another"}`
		require.ErrorContains(t, w.try("lesson", another), "someone else is teaching")
		gone.Close()
		for frame := w.next().Frame; w.next().Frame < frame+2*sim.Rate; {
			continue
		}
		learned := w.must("lesson", another).Revision - began // Each frame that is learned is a revision.
		require.LessOrEqual(t, learned, int64(sim.Rate))
	})
}

func TestARenewalCannotUndoAnotherTeachersChange(t *testing.T) {
	onBothBrokers(t, func(t *testing.T, s site) {
		const keep = `{"say":"keep-learning","label":"fish","teacher":"a"}`
		w := dial(t, s.as(protocol.Teacher), "robot")
		w.teach("fish", "fish")
		w.next()
		w.must("lesson", keep)
		w.must("rename", `{"label":"fish","to":"carp","teacher":"b"}`)
		require.ErrorContains(t, w.try("lesson", keep), "changed meanwhile")
		require.Equal(t, []string{"carp"}, w.state.Load().Labels)
		w.must("undo", `{"teacher":"b"}`) // the refused renewal is not a change
		require.Equal(t, []string{"fish"}, w.state.Load().Labels)
	})
}

func TestAttentionIsComputedOnlyWhileSomeoneLooks(t *testing.T) {
	t.Parallel()
	onBothBrokers(t, func(t *testing.T, s site) {
		teacher, w := dial(t, s.as(protocol.Teacher), "robot"), newWire(t, s.as(protocol.Viewer))
		teacher.teach("fish", "fish")
		teacher.onTarget("fish", "fish")
		require.Empty(t, append(w.on("attention"), w.on("frame")...))
		w.send("request/inspect", "")
		var a protocol.Attention
		require.NoError(t, json.Unmarshal([]byte(w.await("attention", 1)[0]), &a))
		middle := a.Rows/2*a.Cols + a.Cols/2
		require.Greater(t, a.Combined[middle], a.Combined[0])
		require.Greater(t, a.TopDown[middle], a.TopDown[0])
		require.True(t, a.TM["fish"] > 0.4 && a.LM != nil && a.Neurons > 0 && a.TickMS > 0, "%+v", a.TM)
		time.Sleep(protocol.WatchLease + time.Second/2)
		count := len(w.on("attention"))
		teacher.onTarget("fish", "fish")
		require.Len(t, w.on("attention"), count)
	})
}

func TestTheOwnerManagesHeadAndParameters(t *testing.T) {
	t.Parallel()
	onBothBrokers(t, func(t *testing.T, s site) {
		w := dial(t, s.as(protocol.Owner), "robot")
		rests := func(at scene.Pose) {
			eventually(t, "the head to arrive", func() bool { return w.next().Pose.Minus(at).Length() < slack })
		}
		w.teach("fish", "fish")
		w.must("head", `{"pose":{"pan":300,"tilt":0}}`)
		rests(scene.Pose{Pan: 70})
		w.must("head", `{"by":{"pan":-5,"tilt":2}}`)
		rests(scene.Pose{Pan: 65, Tilt: 2})
		w.must("head", `{"do":"home"}`)
		rests(scene.Pose{})
		w.must("follow", `{"on":false}`)
		w.must("head", `{"do":"free"}`)
		for range 15 {
			require.Less(t, w.next().Pose.Length(), slack)
		}
		w.must("follow", `{"on":true}`)
		w.onTarget("fish", "fish")

		w.must("set", `{"alpha":0.1,"learning":"nothing","paused":true}`)
		require.Equal(t, 0.1, w.state.Load().Alpha)
		require.ErrorContains(t, w.try("lesson", `{"label":null}`), "switched off")
		time.Sleep(time.Second / 4)
		still := w.sight.Load()
		time.Sleep(time.Second / 4)
		require.Same(t, still, w.sight.Load())
		w.must("head", `{"pose":{"pan":-20,"tilt":0}}`)
		time.Sleep(time.Second)
		w.must("step", "")
		eventually(t, "one step", func() bool { return w.sight.Load() != still })
		still = w.sight.Load()
		require.InDelta(t, -20, float64(still.Pose.Pan), 1, "the head moved while the brain was paused")
		time.Sleep(time.Second / 4)
		require.Same(t, still, w.sight.Load())
	})
}

func TestHomeAssistantIsToldAgainWhenItRestarts(t *testing.T) {
	t.Parallel()
	onBothBrokers(t, func(t *testing.T, s site) {
		const goal, follow = "homeassistant/select/wwn_robot/goal/config", "homeassistant/switch/wwn_robot/follow/config"
		w, home := dial(t, s.as(protocol.Teacher), "robot"), newWire(t, s.as(protocol.Teacher))
		config := func(topic string) (c map[string]any) {
			all := home.on(topic)
			require.NoError(t, json.Unmarshal([]byte(all[len(all)-1]), &c))
			return c
		}
		home.await(goal, 1)
		w.teach("fish", "fish")
		eventually(t, "the fish as an option, and as seen", func() bool {
			return len(config(goal)["options"].([]any)) == 2 && strings.Contains(strings.Join(home.on("seen"), ""), `{"label":"fish"}`)
		})
		home.Publish(config(follow)["command_topic"].(string), 0, false, config(follow)["payload_off"])
		w.until("following to be off", func(s *protocol.State) bool { return !s.Follow })

		before := len(home.on(follow))
		home.Publish(hass.BirthTopic, 0, false, "online")
		home.await(follow, before+1)
		require.Empty(t, strings.Join(append(home.on("snapshot"), home.on("homeassistant/camera/wwn_robot/picture/config")...), ""), "no picture unless allowed")
	})
}

func TestHomeAssistantGetsAPictureIfAllowed(t *testing.T) {
	t.Parallel()
	r := startRobotWith(t, "home_assistant.picture = true", "run", "--camera", "sim")
	home := newWire(t, r.as(protocol.Viewer))
	require.Contains(t, home.await("homeassistant/camera/wwn_robot/picture/config", 1)[0], `"topic":"wwn/robot/snapshot"`)
	require.True(t, strings.HasPrefix(home.await("snapshot", 1)[0], "\xFF\xD8"))
}
