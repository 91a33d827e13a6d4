package agent

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"wwn/brain"
	"wwn/internal/measure/sim"
	"wwn/scene"
	"wwn/teacher/protocol"
)

// glide moves a thing from a bearing, at so many degrees a second, starting now.
func (w *world) glide(thing *sim.Thing, from, speed scene.Pose) {
	began := sim.TimeOf(w.sight.Frame)
	thing.Path = func(at time.Duration) sim.Placing {
		return sim.Placing{Bearing: from.Plus((at - began).Seconds(), speed), Size: 10}
	}
}

// idOf returns the id of whatever the sight has on a thing, or 0.
func (w *world) idOf(thing *sim.Thing) int {
	box, _, _ := w.rig.Truth(thing, w.sight.Frame)
	for _, seen := range append([]protocol.Thing{w.sight.Thing}, w.sight.Others...) {
		if string(seen.Label) == thing.Label && seen.Box.Overlap(box) >= 0.5 {
			return seen.ID
		}
	}
	return 0
}

func TestTwinsKeepTheirIdsAsTheyCross(t *testing.T) {
	t.Parallel()
	for toy := range 6 {
		w := newWorld(t, 1)
		w.school(toy)
		left, right := sim.NewToy(uint64(toy)), sim.NewToy(uint64(toy))
		w.room.Things = []*sim.Thing{left, right}
		w.glide(left, scene.Pose{Pan: -24, Tilt: -8}, scene.Pose{Pan: 12})
		w.glide(right, scene.Pose{Pan: 24, Tilt: -6}, scene.Pose{Pan: -12})
		w.run(sim.Rate)
		ids, attended := [2]int{w.idOf(left), w.idOf(right)}, w.sight.ID
		require.NotContains(t, ids, 0, "toy %d", toy)
		require.NotEqual(t, ids[0], ids[1])
		w.run(5 * sim.Rate / 2)
		require.Equal(t, ids, [2]int{w.idOf(left), w.idOf(right)}, "toy %d", toy)
		require.Equal(t, attended, w.sight.ID)
		require.Len(t, w.sight.Others, 1)
	}
}

func TestAThingKeepsItsIdAndAttentionThroughASecondBehindABoard(t *testing.T) {
	t.Parallel()
	for toy := range 6 {
		w := newWorld(t, 1)
		w.school(toy + 1)
		walker, bystander, board := sim.NewToy(uint64(toy)), w.room.Things[0], sim.NewBoard(1)
		w.room.Things = append(w.room.Things, walker, board)
		w.place(bystander, sim.Placing{Bearing: scene.Pose{Pan: 20, Tilt: 14}, Size: 10})
		w.place(board, sim.Placing{Bearing: scene.Pose{Tilt: -8}, Size: 22})
		w.glide(walker, scene.Pose{Pan: -24, Tilt: -8}, scene.Pose{Pan: 14})
		w.run(1)
		w.teachNow(walker.Label)
		w.run(5)
		id, hidden := w.sight.ID, 0
		for range 16 * sim.Rate / 5 {
			if w.run(1); w.sight.ID != id {
				hidden++
			}
		}
		require.Greater(t, hidden, sim.Rate/2, "toy %d is not reported while it is hidden", toy)
		require.Equal(t, id, w.idOf(walker), "toy %d", toy)
		require.Equal(t, id, w.sight.ID, "toy %d", toy)
	}
}

func TestNoIdIsUsedTwice(t *testing.T) {
	t.Parallel()
	w := newWorld(t, 1)
	w.steering.isFollowingOff = true
	last := 0
	isNew := func(why string) {
		w.run(5)
		require.EqualValues(t, "fish", w.sight.Label, why)
		require.Greater(t, w.sight.ID, last, why)
		last = w.sight.ID
	}
	w.teachNow("fish")
	isNew("the first")
	bringBack := w.remove("fish")
	w.run(3 * sim.Rate)
	require.Zero(t, w.sight.ID)
	bringBack()
	isNew("another visit")
	require.NoError(t, w.begin("new", "").Err())
	w.teachNow("fish")
	isNew("another brain")
	require.NoError(t, w.begin("restore", "").Err())
	isNew("the first brain again")

	require.NoError(t, w.begin("rename", `{"label":"fish","to":"carp"}`).Err())
	w.run(2)
	require.Equal(t, last, w.sight.ID, "a thing with a new name is the same thing")
}

// The track learns the cat as it bends and turns, so a brain that learns only from lessons must miss more.
func TestOneBoxFollowsTheCatThroughItsRound(t *testing.T) {
	t.Parallel()
	const frames = 20 * sim.Rate
	follow := func(learning brain.Learning) (hits int, stretch float64) {
		room := sim.NewRoom(1)
		room.AddCat()
		w := worldWith(t, Options{}, room)
		w.memory.Brain.SetParameters(brain.Parameters{Alpha: 0.3, Learning: learning})
		w.teachNow("cat")
		w.run(1)
		id, narrowest, widest := w.sight.ID, math.Inf(1), 0.0
		for range frames {
			if w.run(1); w.hits("cat") && w.sight.ID == id {
				hits++
				aspect := w.sight.Box.W / w.sight.Box.H
				narrowest, widest = min(narrowest, aspect), max(widest, aspect)
			}
		}
		t.Log(learning, hits, "of", frames)
		return hits, widest / narrowest
	}
	hits, stretch := follow(brain.FromEverything)
	require.Greater(t, hits, frames*9/10)
	require.Greater(t, stretch, 1.4, "the box changes shape as the cat sits up")
	hitsWithoutLearning, _ := follow(brain.FromLessons)
	require.Greater(t, frames-hitsWithoutLearning, 2*(frames-hits))
}

func TestItHoldsOnThroughAChangeOfLight(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]func(f *scene.Frame){
		"a warm lamp": func(f *scene.Frame) {
			for i := range f.Cb {
				f.Cb[i], f.Cr[i] = max(f.Cb[i], 20)-20, min(f.Cr[i], 235)+20
			}
		},
		"a night camera": func(f *scene.Frame) {
			for i := range f.Cb {
				f.Cb[i], f.Cr[i] = 128, 128
			}
		},
	} {
		w := newWorld(t, 1)
		w.teachNow("owl")
		w.run(sim.Rate)
		id := w.sight.ID
		for range 3 * sim.Rate {
			w.receive()
			change(w.history.newest().frame)
			w.act()
			require.True(t, w.hits("owl") && w.sight.ID == id, "%s, frame %d", name, w.sight.Frame)
		}
	}
}

// This is the demo's first minute: the robot follows the fish until a person draws a rough box round the cat.
func TestARoughBoxKeepsAttentionOnOneCat(t *testing.T) {
	t.Parallel()
	const frames = 20 * sim.Rate
	for _, wait := range []int{4 * sim.Rate, 9 * sim.Rate} {
		room := sim.NewRoom(1)
		room.AddCat()
		w := worldWith(t, Options{}, room)
		w.teachNow("fish")
		w.run(wait)
		box, _ := w.truth("cat")
		box = box.Grown(1.25)
		w.must(`{"label":"cat","box":[%f,%f,%f,%f]}`, box.X, box.Y, box.W, box.H)
		hits := 0
		for range frames {
			if w.run(1); w.hits("cat") {
				hits++
			}
			for _, other := range w.sight.Others {
				require.NotEqual(t, w.sight.Label, other.Label, "frame %d", w.sight.Frame)
			}
		}
		require.Greater(t, hits, frames*95/100)
	}
}

func TestAThingThatBlinksOutGetsAttentionBack(t *testing.T) {
	t.Parallel()
	w := newWorld(t, 1)
	w.steering.isFollowingOff = true
	w.teachNow("fish")
	w.run(1)
	w.teachNow("owl")
	w.run(2 * sim.Rate)
	id, bringBack := w.sight.ID, w.remove("owl")
	w.run(sim.Rate / 2)
	require.True(t, w.hits("fish"), "the fish stands in")
	bringBack()
	w.run(5)
	require.True(t, w.hits("owl"))
	require.Equal(t, id, w.sight.ID)
}

func TestAThingThatLeftWhileItWasNamedGetsAttentionWhenItReturns(t *testing.T) {
	t.Parallel()
	w := newWorld(t, 1)
	w.teachNow("fish")
	w.run(sim.Rate)
	frame, box := w.sight.Frame, w.boxJSON("ball")
	bringBack := w.remove("ball")
	w.run(5)
	w.must(`{"frame":%d,"label":"ball","box":%s}`, frame, box)
	w.run(5 * sim.Rate)
	require.True(t, w.hits("fish"))
	bringBack()
	w.run(4 * sim.Rate)
	require.True(t, w.hits("ball"))
}
