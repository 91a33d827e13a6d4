package agent

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"wwn/agent/store"
	"wwn/brain"
	"wwn/internal/measure/needs"
	"wwn/internal/measure/sim"
	"wwn/scene"
	"wwn/teacher/protocol"
)

// restart replaces the engine by one without a head, whose brain has been through a file.
func (w *world) restart() {
	path := filepath.Join(w.TempDir(), "brain")
	file, _, err := store.Open(path, brain.Defaults())
	require.NoError(w, err)
	_, err = file.Save(w.memory.Snapshot())
	require.NoError(w, errors.Join(err, file.Close()))
	w.Engine, err = New(Options{File: path, ReadOnly: true})
	require.NoError(w, err)
}

// place holds a thing still.
func (w *world) place(thing *sim.Thing, p sim.Placing) {
	thing.Path = func(time.Duration) sim.Placing { return p }
}

// school gives a robot whose head stays still a second of lessons on each of some toys, alone in the room.
func (w *world) school(toys ...int) {
	w.steering.isFollowingOff = true
	for _, toy := range toys {
		w.room.SetThings(sim.NewToy(uint64(toy)))
		for range sim.Rate {
			w.receive()
			w.teachNow(w.room.Things[0].Label)
			w.act()
		}
	}
}

func (w *world) hits(label string) bool {
	box, _ := w.truth(label)
	return string(w.sight.Label) == label && w.sight.Box.Overlap(box) >= 0.5
}

// jumps moves the room's first thing somewhere else every few frames, and returns the most frames that it took to find and the mean overlap.
func (w *world) jumps(times int) (slowest int, overlap float64) {
	const frames = 5
	dice, thing := rand.New(rand.NewPCG(5, 5)), w.room.Things[0]
	either := func(most float64) scene.Degrees { return scene.Degrees(most * (2*dice.Float64() - 1)) }
	for range times {
		w.place(thing, sim.Placing{Bearing: scene.Pose{Pan: either(25), Tilt: either(17)}, Size: 10 + either(2), Roll: either(12)})
		for frame := 1; frame <= frames; frame++ {
			if w.run(1); !w.hits(thing.Label) {
				slowest = max(slowest, frame)
			} else {
				box, _ := w.truth(thing.Label)
				overlap += w.sight.Box.Overlap(box) / float64(times*frames)
			}
		}
	}
	return slowest + 1, overlap
}

func TestAThingThatJumpsIsFoundAsWellAmongTwelveAsAlone(t *testing.T) {
	t.Parallel()
	w := newWorld(t, 1)
	w.school(0)
	_, alone := w.jumps(60)
	w = newWorld(t, 1)
	w.school(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11)
	w.room.SetThings(sim.NewToy(0))
	slowest, amongTwelve := w.jumps(60)
	t.Logf("found within %d frames; overlap %.3f alone, and %.3f among twelve", slowest, alone, amongTwelve)
	require.LessOrEqual(t, slowest, 3)
	require.InDelta(t, alone, amongTwelve, 0.02)
}

func TestAllKnownThingsAreReportedAndAttentionStaysOnOne(t *testing.T) {
	t.Parallel()
	w := newWorld(t, 1)
	w.school(0, 1, 2)
	w.room.SetThings(sim.NewToy(2), sim.NewToy(0), sim.NewToy(1), sim.NewToy(99))
	w.run(10)
	attended, placed := w.sight.Label, 0
	for range 200 {
		w.run(1)
		require.Equal(t, attended, w.sight.Label)
		for _, other := range w.sight.Others {
			box, _ := w.truth(string(other.Label))
			require.NotEqual(t, attended, other.Label)
			if require.Greater(t, other.Box.Overlap(box), 0.3); other.Box.Overlap(box) > 0.7 {
				placed++
			}
		}
	}
	require.Greater(t, placed, 360, "of 400, while they cross each other")
	gone := w.sight.Others[0].Label
	w.remove(string(gone))
	w.run(2)
	require.Len(t, w.sight.Others, 1)
	w.remove(string(attended))
	w.run(3)
	require.NotContains(t, []protocol.Label{"", attended, gone}, w.sight.Label)
}

// A board slides over a toy until it hides half of it.
func TestAThingIsHeldWhileItIsHalfHidden(t *testing.T) {
	t.Parallel()
	const toys = 20
	held := map[brain.Learning]int{}
	for _, learning := range []brain.Learning{brain.FromEverything, brain.FromLessons} {
		for toy := range toys {
			w := newWorld(t, 1)
			w.steering.isFollowingOff = true
			w.memory.Brain.SetParameters(brain.Parameters{Alpha: 0.3, Learning: learning})
			thing, board := sim.NewToy(uint64(toy)), sim.NewBoard(1)
			w.room.Things = []*sim.Thing{thing, board}
			at, side := scene.Pose{Pan: -15, Tilt: -5}, [...]scene.Pose{{Pan: 1}, {Tilt: 1}}[toy%2]
			w.place(thing, sim.Placing{Bearing: at, Size: 10})
			for frame := range 50 {
				w.place(board, sim.Placing{Bearing: at.Plus(max(14-0.25*float64(frame), 5.5), side), Size: 12})
				w.run(1)
				if frame == 0 {
					w.teachNow(thing.Label)
				}
			}
			if w.hits(thing.Label) {
				held[learning]++
			}
		}
	}
	t.Log(held, "of", toys)
	require.GreaterOrEqual(t, held[brain.FromEverything], toys*8/10)
	require.GreaterOrEqual(t, held[brain.FromLessons], toys*8/10)
}

// No one mechanism does this, so it is a floor under the search as a whole.
func TestAHalfHiddenThingIsFound(t *testing.T) {
	t.Parallel()
	found := 0
	for toy := range 40 {
		w := newWorld(t, 1)
		w.school(toy)
		thing, board := w.room.Things[0], sim.NewBoard(1)
		w.remove(thing.Label)
		w.run(20)
		at := scene.Pose{Pan: -15, Tilt: -5}
		w.room.Things = append(w.room.Things, board)
		w.place(thing, sim.Placing{Bearing: at, Size: 10})
		w.place(board, sim.Placing{Bearing: at.Plus(6.5, [...]scene.Pose{{Pan: 1}, {Tilt: -1}}[toy%2]), Size: 12})
		if w.run(5); w.hits(thing.Label) {
			found++
		}
	}
	t.Logf("%d of 40", found)
	require.GreaterOrEqual(t, found, 30)
}

// A toy is taught. Left alone, the robot watches its hue turn and come back, and after a restart is shown it in the other hue.
func TestWhatItTeachesItselfSurvivesARestartAndLeavesLessonsAlone(t *testing.T) {
	t.Parallel()
	found, changed := map[brain.Learning]int{}, map[brain.Learning]int{}
	for _, learning := range []brain.Learning{brain.FromEverything, brain.FromLessons} {
		for toy := range 6 {
			w := newWorld(t, 1)
			w.school(toy)
			w.memory.Brain.SetParameters(brain.Parameters{Alpha: 0.3, Learning: learning})
			thing, taught := w.room.Things[0], w.memory.Brain.Snapshot().Portraits()
			w.place(thing, thing.Path(sim.TimeOf(w.sight.Frame)))
			seeIn := func(hue scene.Degrees) {
				w.receive()
				turnHue(w.history.newest().frame, hue)
				w.act()
			}
			before := w.learned()
			for frame := range 5 * sim.Rate {
				seeIn(scene.Degrees(2 * max(min(frame, 135-frame), 0)))
			}
			if !bytes.Equal(before, w.learned()) {
				changed[learning]++
			}
			require.Equal(t, taught, w.memory.Brain.Snapshot().Portraits()[:len(taught)])

			w.restart()
			w.place(thing, sim.Placing{Bearing: scene.Pose{Pan: -18, Tilt: -8}, Size: 10})
			for range 3 {
				seeIn(120)
			}
			if w.hits(thing.Label) {
				found[learning]++
			}
		}
	}
	t.Log(found)
	require.Zero(t, changed[brain.FromLessons], "watching teaches it nothing")
	require.GreaterOrEqual(t, changed[brain.FromEverything], 4)
	require.GreaterOrEqual(t, found[brain.FromEverything], found[brain.FromLessons]+3)
}

// The head scans for a lost thing, and that is no chase: it has nothing in sight, and ends at home.
func TestItChasesNothing(t *testing.T) {
	t.Parallel()
	for seed, label := range needs.Sample([]string{"fish", "kite", "owl", "ball"}) {
		for _, covered := range []bool{false, true} {
			t.Run(fmt.Sprint(label, covered), func(t *testing.T) {
				w := newWorld(t, uint64(seed))
				w.teachNow(label)
				w.run(90)
				if w.remove(label); covered {
					w.room.Things = nil
					w.room.Blank()
				}
				for range 25 * sim.Rate {
					w.run(1)
					require.Empty(t, w.sight.Label, "frame %d", w.sight.Frame)
				}
				require.Zero(t, w.steering.gaze.Head().Pose())
			})
		}
	}
}

func TestASearchGetsSomewhereOnTheLeastBudget(t *testing.T) {
	t.Parallel()
	w := newWorld(t, 1)
	w.school(0, 1, 2, 3, 4, 5, 6, 7)
	w.memory.Brain.SetParameters(brain.Parameters{Alpha: 0.3, Budget: 0.05})
	w.room.SetThings(sim.NewToy(0), sim.NewToy(1))
	for i, thing := range w.room.Things {
		w.place(thing, sim.Placing{Bearing: scene.Pose{Pan: scene.Degrees(30*i - 15), Tilt: -10}, Size: 10})
	}
	for frames := 0; len(w.sight.Others) == 0; frames++ {
		w.run(1)
		require.Less(t, frames, 20*sim.Rate, "it sees %q", w.sight.Label)
	}
	w.must(`{"label":null}`)
	w.run(2)
	require.Empty(t, w.sight.Label, "a lesson is not lost for want of a budget")
}
