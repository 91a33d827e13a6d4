package brain_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"io"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/image/draw"
	"pgregory.net/rapid"

	"wwn/brain"
	"wwn/scene"
)

// blotches returns a picture of random patches round a tint.
func blotches(seed uint64, across int, tint color.RGBA) *image.RGBA {
	dice, picture := rand.New(rand.NewPCG(seed, 7)), image.NewRGBA(image.Rect(0, 0, across, across))
	for i := range across * across {
		light := 0.25 + 0.75*dice.Float64()
		picture.SetRGBA(i%across, i/across, color.RGBA{byte(light * float64(tint.R)), byte(light * float64(tint.G)), byte(light * float64(tint.B)), 255})
	}
	return picture
}

var things = map[string]*image.RGBA{
	"brick": blotches(1, 5, color.RGBA{255, 110, 80, 255}),
	"leaf":  blotches(2, 5, color.RGBA{110, 255, 90, 255}),
	"slate": blotches(3, 5, color.RGBA{110, 140, 255, 255}),
}

// shown is a thing at a place.
type shown struct {
	label string
	box   scene.Box
}

// pupil is a brain with a square camera of its own, whose background changes with every frame.
type pupil struct {
	testing.TB
	*brain.Brain
	side   int
	frames int64
}

func (p *pupil) frame(cast ...shown) *scene.Frame {
	canvas, wall := image.NewRGBA(image.Rect(0, 0, p.side, p.side)), blotches(uint64(100+p.frames), 12, color.RGBA{200, 200, 200, 255})
	draw.ApproxBiLinear.Scale(canvas, canvas.Rect, wall, wall.Rect, draw.Src, nil)
	for _, s := range cast {
		at := func(v float64) int { return int(v*float64(p.side) + 0.5) }
		draw.NearestNeighbor.Scale(canvas, image.Rect(at(s.box.X), at(s.box.Y), at(s.box.X+s.box.W), at(s.box.Y+s.box.H)), things[s.label], things[s.label].Rect, draw.Src, nil)
	}
	f := &scene.Frame{Number: p.frames, Taken: time.Duration(p.frames) * time.Second / 30}
	if err := f.Set(canvas); err != nil {
		panic(err) // An Example has no test to fail.
	}
	p.frames++
	return f
}

func (p *pupil) see(s brain.Supervision, cast ...shown) brain.Percept {
	percept, err := p.See(brain.Input{Frame: p.frame(cast...), Supervision: s})
	require.NoError(p, err)
	return percept
}

func (p *pupil) teach(s shown) {
	for range 4 {
		p.see(brain.ThisIs(s.label, s.box), s)
	}
}

func (p *pupil) sees(want shown, s brain.Supervision, cast ...shown) {
	p.Helper()
	got := p.see(s, cast...)
	require.Equal(p, want.label, got.Label)
	require.Greater(p, got.Box.Overlap(want.box), 0.7, "%v is not %v", got.Box, want.box)
}

func (p *pupil) weights() []byte { return encoded(p, p.Snapshot()) }

func encoded(t require.TestingT, s brain.Snapshot) []byte {
	var data bytes.Buffer
	_, err := s.WriteTo(&data)
	require.NoError(t, err)
	return data.Bytes()
}

func woken(t require.TestingT, data []byte) *brain.Brain {
	saved, err := brain.Open(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))))
	require.NoError(t, err)
	snapshot, err := saved.Read()
	require.NoError(t, err)
	b, err := snapshot.Load(brain.Defaults().Parameters)
	require.NoError(t, err)
	return b
}

var (
	free  brain.Supervision
	brick = shown{"brick", scene.Box{X: 0, Y: 0, W: 0.5, H: 0.5}}
	leaf  = shown{"leaf", scene.Box{X: 0.5, Y: 0.5, W: 0.5, H: 0.5}}
)

func newPupil(t testing.TB, kind brain.Kind, side int) *pupil {
	s := brain.Defaults()
	s.Kind, s.Fixed.Release = kind, 0 // a few lessons in the corners, with no time to grow there
	b, err := brain.New(s)
	require.NoError(t, err)
	return &pupil{TB: t, Brain: b, side: side}
}

// bothKinds runs a test on a brain of each kind that knows the brick and the leaf.
func bothKinds(t *testing.T, test func(t *testing.T, p *pupil)) {
	for _, kind := range []brain.Kind{brain.Shared, brain.Fixed} {
		t.Run(string(kind), func(t *testing.T) {
			p := newPupil(t, kind, 64)
			require.Empty(t, p.see(free, brick).Label, "a newborn knows nothing")
			p.teach(brick)
			p.teach(leaf)
			test(t, p)
		})
	}
}

func TestFreeViewing(t *testing.T) {
	bothKinds(t, func(t *testing.T, p *pupil) {
		require.Equal(t, []string{"brick", "leaf"}, p.Labels())
		p.sees(brick, free, brick)
		p.sees(leaf, free, leaf)
		require.Empty(t, p.see(free).Label)
	})
}

func TestGoalsChooseBetweenTwoThings(t *testing.T) {
	bothKinds(t, func(_ *testing.T, p *pupil) {
		p.sees(brick, brain.LookFor("brick"), brick, leaf)
		p.sees(leaf, brain.LookFor("leaf"), brick, leaf)
		p.sees(brick, brain.WhatIsAt(brick.box.Centre()), brick, leaf)
		p.sees(leaf, brain.WhatIsAt(leaf.box.Centre()), brick, leaf)
	})
}

func TestAGoalIsNoEvidence(t *testing.T) {
	bothKinds(t, func(t *testing.T, p *pupil) {
		for range 5 {
			require.Empty(t, p.see(brain.LookFor("brick")).Label)
			require.Empty(t, p.see(brain.LookFor("brick"), leaf).Label)
		}
	})
}

func TestExpectationKeepsAttentionWhereItWas(t *testing.T) {
	bothKinds(t, func(_ *testing.T, p *pupil) {
		for _, first := range []shown{brick, leaf} {
			p.watch(60, free, first) // The other is no longer waited for.
			p.sees(first, free, first)
			for range 3 {
				p.sees(first, free, brick, leaf)
			}
		}
	})
}

func TestOnlyALessonChangesWhatIsRemembered(t *testing.T) {
	bothKinds(t, func(t *testing.T, p *pupil) {
		before := p.weights()
		for _, s := range []brain.Supervision{free, brain.LookFor("leaf"), brain.WhatIsAt(brick.box.Centre()), {Imposed: brain.SM, Box: brick.box}} {
			require.Zero(t, p.see(s, brick).Taught)
		}
		require.Equal(t, before, p.weights())
		require.NotZero(t, p.see(brain.ThisIs("brick", brick.box), brick).Taught)
		require.NotEqual(t, before, p.weights())
	})
}

func TestZLagsXByTwoTicks(t *testing.T) {
	bothKinds(t, func(t *testing.T, p *pupil) {
		show, first := []shown{brick, leaf, leaf, brick, brick, leaf, brick}, p.frames
		for tick, s := range show {
			got, err := p.Tick(brain.Input{Frame: p.frame(s)})
			require.NoError(t, err)
			if tick >= 2 {
				require.Equal(t, []any{first + int64(tick-2), show[tick-2].label}, []any{got.Frame, got.Label})
			}
		}
	})
}

func TestALessonOnAPastFrameLeavesAttentionAlone(t *testing.T) {
	bothKinds(t, func(t *testing.T, p *pupil) {
		slate := shown{"slate", scene.Box{X: 0.5, W: 0.5, H: 0.5}}
		past := []*scene.Frame{p.frame(slate), p.frame(slate), p.frame(slate)}
		p.sees(brick, free, brick)
		for _, f := range past {
			_, err := p.Recall(f, brain.ThisIs("slate", slate.box))
			require.NoError(t, err)
		}
		p.sees(brick, free, brick, slate)
		p.sees(slate, free, slate)
	})
}

func TestASnapshotIsUntouchedByLaterLessonsAndWakesWhole(t *testing.T) {
	bothKinds(t, func(t *testing.T, p *pupil) {
		snapshot, want := p.Snapshot(), p.weights()
		p.teach(brick)
		p.see(brain.ThisIs("slate", leaf.box), leaf)
		require.Equal(t, want, encoded(t, snapshot))

		p.Brain = woken(t, want)
		require.Equal(t, want, p.weights())
		p.sees(leaf, free, leaf)
	})
}

func TestARefusedLessonLeavesNoTrace(t *testing.T) {
	bothKinds(t, func(t *testing.T, p *pupil) {
		before := p.weights()
		for _, s := range []brain.Supervision{
			brain.ThisIs("new", scene.Box{X: 0.5, Y: 0.5, W: 0.01, H: 0.01}), brain.ThisIs("new", scene.Box{X: 2, W: 0.5, H: 0.5}),
			brain.ThisIs("new", scene.Box{X: 0.5, W: -0.5, H: 0.5}), brain.LookFor("new"), brain.KeepLearning("new"),
			brain.WhatIsAt(scene.Point{X: -1}), {Imposed: brain.LM, Teach: true},
		} {
			_, err := p.See(brain.Input{Frame: p.frame(brick), Supervision: s})
			require.Error(t, err, "%+v", s)
		}
		require.Equal(t, before, p.weights())
	})
}

func TestZLosesAndRenamesAName(t *testing.T) {
	bothKinds(t, func(t *testing.T, p *pupil) {
		before, had := p.Snapshot(), p.weights()
		s, err := before.Without("brick")
		require.NoError(t, err)
		_, err = s.Renamed("brick", "x")
		require.ErrorContains(t, err, "not been taught")
		_, err = before.Renamed("brick", "leaf")
		require.ErrorContains(t, err, "is taken")
		s, err = s.Renamed("leaf", "frond")
		require.NoError(t, err)
		require.Equal(t, had, p.weights(), "the brain that it came from")

		views := p.Views()
		p.Brain, err = s.Load(p.Parameters())
		require.NoError(t, err)
		require.Equal(t, views[1:], p.Views())
		require.Empty(t, p.see(free, brick).Label)
		p.sees(shown{"frond", leaf.box}, free, leaf)
	})
}

func TestInspectionShowsEvidenceAndExpectationAndChangesNothing(t *testing.T) {
	bothKinds(t, func(t *testing.T, p *pupil) {
		twin := *p
		twin.Brain, _ = p.Snapshot().Load(p.Parameters())
		p.Brain, _ = p.Snapshot().Load(p.Parameters())
		for range 3 {
			require.Equal(t, twin.see(brain.LookFor("leaf"), brick, leaf), p.see(brain.LookFor("leaf"), brick, leaf))
			twin.frames++
			a := p.Inspect(p.frame(brick, leaf))
			best := func(values []float32, in scene.Box) (most float32) {
				for i, v := range values {
					if in.Contains(scene.Point{X: float64(i%a.Cols) / float64(a.Cols), Y: float64(i/a.Cols) / float64(a.Rows)}) {
						most = max(most, v)
					}
				}
				return most
			}
			require.Greater(t, min(best(a.BottomUp, brick.box), best(a.BottomUp, leaf.box)), float32(0.5))
			require.Greater(t, best(a.TopDown, leaf.box.Grown(0.9)), best(a.TopDown, brick.box.Grown(0.9))+0.2)
			require.Greater(t, a.Types[2], a.Types[1])
		}
		require.NotEmpty(t, p.Snapshot().Portraits())
	})
}

func TestWithLearningOffALessonIsRefused(t *testing.T) {
	bothKinds(t, func(t *testing.T, p *pupil) {
		p.SetParameters(brain.Parameters{Learning: brain.FromNothing})
		require.ErrorContains(t, p.Check(p.frame(leaf), brain.ThisIs("leaf", leaf.box)), "switched off")
	})
}

func TestBadInputIsAnError(t *testing.T) {
	for _, p := range []brain.Parameters{{Alpha: 2}, {Alpha: math.NaN()}, {Learning: "books"}, {Budget: -1}} {
		_, err := brain.New(brain.Settings{Kind: brain.Shared, Parameters: p})
		require.Error(t, err, p)
	}
	bothKinds(t, func(t *testing.T, p *pupil) {
		_, err := p.See(brain.Input{Frame: &scene.Frame{}})
		require.ErrorContains(t, err, "0 x 0")
		_, err = p.See(brain.Input{Frame: p.frame(), Supervision: brain.ThisIs("leaf", scene.Box{X: math.NaN(), W: 0.5, H: 0.5})})
		require.ErrorContains(t, err, "not a number")
	})
}

func TestAnyLifeLeavesAWellFormedBrain(t *testing.T) {
	for _, kind := range []brain.Kind{brain.Shared, brain.Fixed} {
		life := rapid.Custom(func(t *rapid.T) brain.Supervision {
			place, size := rapid.Float64Range(-0.1, 1.1), rapid.Float64Range(0.02, 1.5)
			return brain.Supervision{
				Imposed: rapid.SampledFrom([]brain.Motors{0, 1, 2, 3, 4, 5, 6, 7, 7, 7, 7}).Draw(t, "imposed"), Teach: rapid.IntRange(0, 3).Draw(t, "teach") > 0,
				Label: rapid.SampledFrom([]string{"", "a", "b"}).Draw(t, "label"),
				Box:   scene.Around(scene.Point{X: place.Draw(t, "x"), Y: place.Draw(t, "y")}, size.Draw(t, "w"), size.Draw(t, "h")),
			}
		})
		for seed := range 6 {
			p := newPupil(t, kind, 32)
			p.teach(brick)
			for step := range 25 {
				got, err := p.See(brain.Input{Frame: p.frame(brick, leaf), Supervision: life.Example(100*seed + step)})
				if err == nil && got.Label != "" {
					require.True(t, got.Box.W > 0 && got.Box.H > 0 && got.Box.Grown(1.01).Intersect(scene.Whole).Area() > 0, "%+v", got)
					require.True(t, got.Confidence >= 0 && got.Confidence <= 1, "%+v", got)
				}
			}
			woken(t, p.weights())
		}
	}
}

func TestASharedLessonHoldsAtEveryPlaceAndSize(t *testing.T) {
	p := newPupil(t, brain.Shared, 128)
	p.see(brain.ThisIs("leaf", scene.Box{X: 0.1, Y: 0.1, W: 0.25, H: 0.25}), shown{"leaf", scene.Box{X: 0.1, Y: 0.1, W: 0.25, H: 0.25}})
	for _, box := range []scene.Box{{X: 0.7, Y: 0.7, W: 0.25, H: 0.25}, {X: 0.05, Y: 0.55, W: 0.4, H: 0.4}, {X: 0.75, Y: 0.1, W: 0.16, H: 0.16}} {
		p.sees(shown{"leaf", box}, free, shown{"leaf", box})
	}
	learned, _ := p.Neurons()
	require.Equal(t, 1, learned)
}

func TestTheSmallestThingThatCanBeTaughtIsFoundAgain(t *testing.T) {
	p := newPupil(t, brain.Shared, 800)
	require.ErrorContains(t, p.Check(p.frame(), brain.ThisIs("leaf", scene.Box{W: 0.018, H: 0.018})), "16 x 16 is the least")
	here, there := shown{"leaf", scene.Box{X: 0.2, Y: 0.2, W: 0.0225, H: 0.0225}}, shown{"leaf", scene.Box{X: 0.7, Y: 0.6, W: 0.0225, H: 0.0225}}
	p.see(brain.ThisIs("leaf", here.box), here)
	p.see(free, there)
	p.see(free, there)
	p.sees(there, free, there)
}

func TestAScaleGoalChoosesBySize(t *testing.T) {
	p := newPupil(t, brain.Shared, 128)
	p.teach(shown{"leaf", scene.Box{W: 0.3, H: 0.3}})
	small, large := shown{"leaf", scene.Box{X: 0.1, Y: 0.1, W: 0.2, H: 0.2}}, shown{"leaf", scene.Box{X: 0.5, Y: 0.5, W: 0.42, H: 0.42}}
	for _, want := range []shown{small, large, small} {
		p.sees(want, brain.Supervision{Imposed: brain.SM, Box: want.box}, small, large)
	}
}

func TestTheHeadsOwnTurnDoesNotLoseTheTwinThatItFollows(t *testing.T) {
	p := newPupil(t, brain.Shared, 128)
	mine := shown{"leaf", scene.Box{X: 0.1, Y: 0.4, W: 0.25, H: 0.25}}
	p.teach(mine)
	shift := scene.Point{X: 0.5}
	moved := shown{"leaf", mine.box.Moved(shift)}
	got, err := p.See(brain.Input{Frame: p.frame(mine, moved), Shift: shift})
	require.NoError(t, err)
	require.Greater(t, got.Box.Overlap(moved.box), 0.7)
}

func TestATeacherIsNeverRefusedForHavingTaughtWell(t *testing.T) {
	p := newPupil(t, brain.Shared, 64)
	for view := range uint64(200) {
		things["chameleon"] = blotches(view, 5, color.RGBA{byte(55 + view*67%200), byte(55 + view*41%200), byte(55 + view*113%200), 255})
		s := shown{"chameleon", brick.box}
		require.Len(t, p.see(brain.ThisIs(s.label, s.box), s).Lessons, 1)
	}
	require.Equal(t, []int{36}, p.Views())
}

func TestABlankBoxIsRefused(t *testing.T) {
	var black scene.Frame
	black.Resize(64, 64)
	require.ErrorContains(t, newPupil(t, brain.Shared, 64).Check(&black, brain.ThisIs("night", brick.box)), "blank")
}

func TestASteadyTickAllocatesNothing(t *testing.T) {
	bothKinds(t, func(t *testing.T, p *pupil) {
		for _, cast := range [][]shown{{leaf}, {}} { // It follows, and then searches in vain.
			var frames []*scene.Frame
			for range 120 {
				frames = append(frames, p.frame(cast...))
			}
			// The first run warms up, and the second is counted.
			require.Zero(t, testing.AllocsPerRun(1, func() {
				for _, f := range frames[:60] {
					_, _ = p.See(brain.Input{Frame: f})
				}
				frames = frames[60:]
			}))
		}
	})
}

func Example() {
	camera := &pupil{side: 128} // stands in for a real one
	b, _ := brain.New(brain.Defaults())

	here, there := scene.Box{X: 0.1, Y: 0.1, W: 0.3, H: 0.3}, scene.Box{X: 0.6, Y: 0.5, W: 0.3, H: 0.3}
	_, _ = b.See(brain.Input{Frame: camera.frame(shown{"leaf", here}), Supervision: brain.ThisIs("leaf", here)})

	percept, _ := b.See(brain.Input{Frame: camera.frame(shown{"leaf", there})})
	fmt.Printf("%s at %.1f, %.1f\n", percept.Label, percept.Box.X, percept.Box.Y)
	// Output: leaf at 0.6, 0.5
}
