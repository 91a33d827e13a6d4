package paper

import (
	"image"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"wwn/brain"
)

func small() *Experiment {
	s := brain.Defaults().Fixed
	s.Side, s.Fields, s.Smallest, s.Largest = 16, []int{5, 9}, 9, 12
	return &Experiment{Brain: s, Objects: GeneratedObjects(1)[:3], Backgrounds: GeneratedBackgrounds(1), Epochs: 3, Alphas: []float64{0, 0.3}, Seed: 1}
}

func run(t *testing.T, e *Experiment) (results []Result, learned brain.Snapshot) {
	learned, err := e.Run(t.Context(), func(r Result) error { results = append(results, r); return nil })
	require.NoError(t, err)
	return results, learned
}

func TestSweepsCoverEachOfThe16940CasesOnceAndSmoothly(t *testing.T) {
	e := &Experiment{Brain: brain.Defaults().Fixed, Objects: GeneratedObjects(1), Backgrounds: GeneratedBackgrounds(1)}
	cases, seen := newDataset(e, trainingSplit).sweeps(rand.New(rand.NewPCG(1, 1)), false), map[[4]int]bool{}
	for i, c := range cases {
		seen[[4]int{c.object, c.scale, c.corner.X, c.corner.Y}] = true
		require.True(t, image.Rect(0, 0, c.scale, c.scale).Add(c.corner).In(image.Rect(0, 0, 32, 32)))
		if before := cases[max(i-1, 0)]; i > 0 && before.object == c.object && before.scale == c.scale {
			step := c.corner.Sub(before.corner)
			require.Equal(t, 1, step.X*step.X+step.Y*step.Y)
		}
	}
	require.Equal(t, []int{16940, 16940, 16940}, []int{e.Cases(), len(cases), len(seen)})
}

func TestItLearnsAndExpectationHelpsOnlyWhatStaysPut(t *testing.T) {
	e, ticks := small(), atomic.Int64{}
	e.Objects = GeneratedObjects(1)
	e.Shuffled, e.Progress = true, func(n int) { ticks.Add(int64(n)) }
	results, learned := run(t, e)
	require.Len(t, results, 3*4)
	require.EqualValues(t, e.Ticks(), ticks.Load())
	blind, expectant, shuffledBlind, shuffledExpectant := results[8], results[9], results[10], results[11]
	require.Greater(t, expectant.Recognition, max(blind.Recognition, 0.9))
	require.Less(t, expectant.LocationError, 1.5)
	require.InDelta(t, blind.Recognition, shuffledBlind.Recognition, 1e-9, "at alpha 0 order cannot matter")
	require.Less(t, shuffledExpectant.Recognition, blind.Recognition)

	folder := t.TempDir()
	require.NoError(t, Draw(folder, results, learned))
	figures, _ := filepath.Glob(filepath.Join(folder, "*.png"))
	require.Len(t, figures, 4)
}

func TestTheSeedDecidesEverything(t *testing.T) {
	e := small()
	e.Epochs = 1
	e.Extend()
	first, _ := run(t, e)
	again, _ := run(t, e)
	require.Equal(t, first, again)
	e.Seed++
	other, _ := run(t, e)
	require.NotEqual(t, first, other)
}

func TestOnlyThePicturesReachTheNetworkInATest(t *testing.T) {
	e := small()
	for i, object := range e.Objects { // each object's test pictures become the next one's
		e.Objects[i].Pictures = slices.Clone(object.Pictures)
		for odd := 1; odd < len(object.Pictures); odd += 2 {
			e.Objects[i].Pictures[odd] = GeneratedObjects(1)[(i+1)%3].Pictures[odd]
		}
	}
	e.Epochs = 1
	results, _ := run(t, e)
	require.Less(t, results[1].Recognition, 0.1)
}

func TestFoldersAsPeopleHaveThem(t *testing.T) {
	folder := t.TempDir()
	put := func(name string, width int) {
		path := filepath.Join(folder, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		file, err := os.Create(path)
		require.NoError(t, err)
		defer file.Close()
		if width > 0 {
			require.NoError(t, png.Encode(file, image.NewGray(image.Rect(0, 0, width, 10))))
		}
	}
	for name, width := range map[string]int{"mug/b.PNG": 20, "mug/a.png": 10, "mug/Thumbs.db": 0, "mug/._a.png": 0, ".git/x": 0, "notes.txt": 0} {
		put(name, width)
	}
	objects, err := ReadObjects(folder)
	require.NoError(t, err)
	require.Len(t, objects, 1)
	wide := objects[0].half(testSplit)[0]
	require.Equal(t, []any{20, uint8(0), uint8(255)}, []any{wide.Rect.Dy(), wide.RGBAAt(10, 0).A, wide.RGBAAt(10, 10).A})

	_, err = ReadObjects(filepath.Join(folder, "mug"))
	require.ErrorContains(t, err, "no subfolder")
	put("pen/1.png", 10)
	_, err = ReadObjects(folder)
	require.ErrorContains(t, err, "one to train and one to test")
	put("pen/2.jpg", 0)
	_, err = ReadObjects(folder)
	require.ErrorContains(t, err, "2.jpg: it is not a PNG or JPEG")
}
