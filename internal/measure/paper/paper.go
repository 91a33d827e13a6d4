// Package paper runs the experiment of the WWN-7 paper (section IV) on the fixed kind of brain.
// It is a teacher like any other, and stays outside the skull: it reaches the brain only through its input and output.
package paper

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/stat"

	"wwn/brain"
	"wwn/scene"
)

// Experiment is one run, from birth.
type Experiment struct {
	Brain       brain.FixedSettings
	Objects     []Object
	Backgrounds Pictures
	Epochs      int
	Alphas      []float64 // Every epoch is followed by a test at each alpha.
	Shuffled    bool      // Shuffled adds tests with the cases in random order.
	// Drifting gives each test sweep one background that drifts, where otherwise each case has its own.
	Drifting bool
	Seed     uint64
	// Progress, if set, hears of ticks as they are done, from several goroutines.
	Progress func(ticks int)
}

// Result is the outcome of one test. Rates are from 0 to 1, and errors in pixels of X.
type Result struct {
	Epoch         int     `json:"epoch"` // Epochs count from 1.
	Alpha         float64 `json:"alpha"`
	Recognition   float64 `json:"recognition"`
	LocationError float64 `json:"location_error"`
	ScaleError    float64 `json:"scale_error"`
	Utilization   float64 `json:"utilization"`
	Shuffled      bool    `json:"shuffled,omitempty"`
}

const (
	// ticksPerCase is the number of ticks for which a training case is shown, each before another
	// background, so that what holds still is the object.
	ticksPerCase = 2
	// outputDelay is the number of ticks by which Z lags X.
	outputDelay = 2
)

// Cases returns the number of cases in an epoch or a test.
func (e *Experiment) Cases() (cases int) {
	for scale := e.Brain.Smallest; scale <= e.Brain.Largest; scale++ {
		placesAcross := e.Brain.Side - scale + 1
		cases += len(e.Objects) * placesAcross * placesAcross
	}
	return cases
}

// Extend turns on every extension.
func (e *Experiment) Extend() { e.Brain = e.Brain.Extended(ticksPerCase * e.Cases()) }

// Ticks returns the total that Progress will hear of.
func (e *Experiment) Ticks() int { return e.Epochs * e.Cases() * (ticksPerCase + len(e.tests())) }

// tests returns a blank result for each test of an epoch.
func (e *Experiment) tests() (tests []Result) {
	for _, shuffled := range []bool{false, true} {
		for _, alpha := range e.Alphas {
			if e.Shuffled || !shuffled {
				tests = append(tests, Result{Alpha: alpha, Shuffled: shuffled})
			}
		}
	}
	return tests
}

// Run trains and tests, reports each result in order, and returns the brain as it ends.
// An epoch's tests run on copies of the brain, while the next epoch trains.
func (e *Experiment) Run(ctx context.Context, report func(Result) error) (learned brain.Snapshot, err error) {
	sizes := e.Brain
	sizes.Fovea = 1
	learner, err := brain.New(brain.Settings{Kind: brain.Fixed, Fixed: sizes})
	if err != nil {
		return learned, err
	}
	if len(e.Objects) > brain.MostLabels {
		return learned, fmt.Errorf("there are %d objects, and a brain holds %d", len(e.Objects), brain.MostLabels)
	}
	rng := rand.New(rand.NewPCG(e.Seed, 0))
	trainingSet := newDataset(e, trainingSplit)
	testSet := newDataset(e, testSplit)
	sweptCases := testSet.sweeps(rng, e.Drifting)
	shuffledCases := slices.Clone(sweptCases)
	shuffle(rng, shuffledCases)

	// Each round tests the brain as it was after so many epochs, and trains it for one more.
	for epochsDone := range e.Epochs + 1 {
		var jobs errgroup.Group
		jobs.SetLimit(runtime.GOMAXPROCS(0))
		if epochsDone < e.Epochs {
			jobs.Go(func() error { return e.train(ctx, learner, trainingSet, rng) })
		}
		var results []Result
		if epochsDone > 0 {
			results = e.tests()
		}
		for i := range results {
			result := &results[i]
			result.Epoch = epochsDone
			cases := sweptCases
			if result.Shuffled {
				cases = shuffledCases
			}
			jobs.Go(func() error { return e.test(ctx, learned, testSet, cases, result) })
		}
		if err := jobs.Wait(); err != nil {
			return learned, err
		}
		for _, result := range results {
			if err := report(result); err != nil {
				return learned, err
			}
		}
		learned = learner.Snapshot()
	}
	return learned, nil
}

// tick ticks a brain. At the end of each batch of frames it also reports progress, and stops if the context is done.
func (e *Experiment) tick(ctx context.Context, b *brain.Brain, in brain.Input, totalFrames int) (brain.Percept, error) {
	// batch is the number of frames between reports. Fewer make the progress smoother and the run slower.
	const batch = 100
	if in.Frame == nil {
		return b.Tick(in)
	}
	done := int(in.Frame.Number) + 1
	if done%batch == 0 || done == totalFrames {
		if e.Progress != nil {
			sinceLastReport := (done-1)%batch + 1
			e.Progress(sinceLastReport)
		}
		if ctx.Err() != nil {
			return brain.Percept{}, context.Cause(ctx)
		}
	}
	return b.Tick(in)
}

// train teaches one epoch, which shows every case with its label and box.
func (e *Experiment) train(ctx context.Context, learner *brain.Brain, data *dataset, rng *rand.Rand) error {
	var frames renderer
	cases := data.sweeps(rng, false)
	for _, t := range cases {
		for range ticksPerCase {
			data.changeBackground(&t, rng)
			in := brain.Input{Frame: frames.render(data, t), Supervision: brain.ThisIs(data.labels[t.object], data.box(t))}
			if _, err := e.tick(ctx, learner, in, ticksPerCase*len(cases)); err != nil {
				return err
			}
		}
	}
	_, err := learner.Tick(brain.Input{}) // Y learns the last frame a tick later.
	return err
}

// test shows each case for one tick with no supervision at all, and scores z(t) against the frame of t-2.
func (e *Experiment) test(ctx context.Context, learned brain.Snapshot, data *dataset, cases []trial, result *Result) error {
	tested, err := learned.Load(brain.Parameters{Alpha: result.Alpha})
	if err != nil {
		return err
	}
	var frames renderer
	scores := newScorer(data)
	for t := range len(cases) + outputDelay {
		var in brain.Input
		if t < len(cases) {
			in.Frame = frames.render(data, cases[t])
		}
		percept, err := e.tick(ctx, tested, in, len(cases))
		if err != nil {
			return err
		}
		if t >= outputDelay {
			scores.add(percept, cases[t-outputDelay])
		}
	}
	result.Recognition = stat.Mean(scores.hits, nil)
	result.LocationError = stat.Mean(scores.locationErrors, nil)
	result.ScaleError = stat.Mean(scores.scaleErrors, nil)
	used, all := tested.Neurons()
	result.Utilization = float64(used) / float64(all)
	return nil
}

// scorer keeps the score of each case of a test.
type scorer struct {
	data *dataset
	// lastBox is the brain's latest answer. Before the first, it is a box of middling size in the centre.
	lastBox scene.Box
	// A hit is 1 for the right label and otherwise 0. The errors are in pixels of X.
	hits, locationErrors, scaleErrors []float64
}

func newScorer(data *dataset) *scorer {
	middling := float64(data.sizes.Smallest+data.sizes.Largest) / 2 / float64(data.sizes.Side)
	return &scorer{data: data, lastBox: scene.Around(scene.Whole.Centre(), middling, middling)}
}

// add scores the brain's answer to a case. An answer with no label is a miss,
// and its location and scale (the paper's LM and SM) are scored where they last were.
func (s *scorer) add(percept brain.Percept, t trial) {
	if percept.Label != "" {
		s.lastBox = percept.Box
	}
	hit := 0.0
	if percept.Label == s.data.labels[t.object] {
		hit = 1
	}
	side := float64(s.data.sizes.Side)
	truth := s.data.box(t)
	got, want := s.lastBox.Centre(), truth.Centre()
	s.hits = append(s.hits, hit)
	s.locationErrors = append(s.locationErrors, side*math.Hypot(got.X-want.X, got.Y-want.Y))
	s.scaleErrors = append(s.scaleErrors, side*math.Abs(s.lastBox.W-truth.W))
}
