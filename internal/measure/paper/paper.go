// Package paper runs the experiment of the WWN-7 paper (section IV) on the fixed kind of brain.
// It is a teacher like any other, and stays outside the skull.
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
	Alphas      []float64 // a test at each follows every epoch
	Shuffled    bool      // also test with the cases in random order
	// Drifting gives each test sweep one background that drifts, where otherwise each case has its own.
	Drifting bool
	Seed     uint64
	// Progress, if set, hears of ticks as they are done, from several goroutines.
	Progress func(ticks int)
}

// Result is the outcome of one test. Rates are from 0 to 1, and errors in pixels of X.
type Result struct {
	Epoch         int     `json:"epoch"` // from 1
	Alpha         float64 `json:"alpha"`
	Recognition   float64 `json:"recognition"`
	LocationError float64 `json:"location_error"`
	ScaleError    float64 `json:"scale_error"`
	Utilization   float64 `json:"utilization"`
	Shuffled      bool    `json:"shuffled,omitempty"`
}

const (
	// held is the ticks for which a training case is shown, each before another
	// background, so that what holds still is the object.
	held = 2
	// delay is the ticks by which Z lags X.
	delay = 2
)

// Cases returns the number of cases in an epoch or a test.
func (e *Experiment) Cases() (cases int) {
	for scale := e.Brain.Smallest; scale <= e.Brain.Largest; scale++ {
		cases += len(e.Objects) * (e.Brain.Side - scale + 1) * (e.Brain.Side - scale + 1)
	}
	return cases
}

// Extend turns on every extension.
func (e *Experiment) Extend() { e.Brain = e.Brain.Extended(held * e.Cases()) }

// Ticks returns the total that Progress will hear of.
func (e *Experiment) Ticks() int { return e.Epochs * e.Cases() * (held + len(e.tests())) }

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
	pupil, err := brain.New(brain.Settings{Kind: brain.Fixed, Fixed: sizes})
	if err != nil {
		return learned, err
	}
	if len(e.Objects) > brain.MostLabels {
		return learned, fmt.Errorf("there are %d objects, and a brain holds %d", len(e.Objects), brain.MostLabels)
	}
	dice := rand.New(rand.NewPCG(e.Seed, 0))
	school, hall := newStudio(e, 0), newStudio(e, 1)
	exam := hall.sweeps(dice, e.Drifting)
	exams := map[bool][]trial{false: exam, true: slices.Clone(exam)}
	dice.Shuffle(len(exam), func(i, j int) { exams[true][i], exams[true][j] = exams[true][j], exams[true][i] })

	for epoch := range e.Epochs + 1 {
		var jobs errgroup.Group
		jobs.SetLimit(runtime.GOMAXPROCS(0))
		if epoch < e.Epochs {
			jobs.Go(func() error { return e.train(ctx, pupil, school, dice) })
		}
		var results []Result
		if epoch > 0 {
			results = e.tests()
		}
		for i := range results {
			results[i].Epoch = epoch
			jobs.Go(func() error { return e.test(ctx, learned, hall, exams[results[i].Shuffled], &results[i]) })
		}
		if err := jobs.Wait(); err != nil {
			return learned, err
		}
		for _, r := range results {
			if err := report(r); err != nil {
				return learned, err
			}
		}
		learned = pupil.Snapshot()
	}
	return learned, nil
}

// tick ticks a brain, and every so often reports progress and looks for a reason to stop.
func (e *Experiment) tick(ctx context.Context, b *brain.Brain, in brain.Input, ticks int) (brain.Percept, error) {
	const batch = 100
	if in.Frame != nil {
		if done := int(in.Frame.Number) + 1; done%batch == 0 || done == ticks {
			if e.Progress != nil {
				e.Progress((done-1)%batch + 1)
			}
			if ctx.Err() != nil {
				return brain.Percept{}, context.Cause(ctx)
			}
		}
	}
	return b.Tick(in)
}

func (e *Experiment) train(ctx context.Context, pupil *brain.Brain, s *studio, dice *rand.Rand) error {
	var c camera
	cases := s.sweeps(dice, false)
	for _, t := range cases {
		for range held {
			s.changeBackground(&t, dice)
			in := brain.Input{Frame: c.film(s, t), Supervision: brain.ThisIs(s.labels[t.object], s.box(t))}
			if _, err := e.tick(ctx, pupil, in, held*len(cases)); err != nil {
				return err
			}
		}
	}
	_, err := pupil.Tick(brain.Input{}) // Y learns the last frame a tick later
	return err
}

// test shows each case for one tick with no supervision at all, and scores z(t) against the frame of t-2.
func (e *Experiment) test(ctx context.Context, learned brain.Snapshot, s *studio, cases []trial, r *Result) error {
	b, err := learned.Load(brain.Parameters{Alpha: r.Alpha})
	if err != nil {
		return err
	}
	var c camera
	var right, away, off []float64
	side := float64(s.sizes.Side)
	middling := float64(s.sizes.Smallest+s.sizes.Largest) / 2 / side
	answer := scene.Around(scene.Whole.Centre(), middling, middling)
	for t := range len(cases) + delay {
		var in brain.Input
		if t < len(cases) {
			in.Frame = c.film(s, cases[t])
		}
		p, err := e.tick(ctx, b, in, len(cases))
		if err != nil {
			return err
		}
		if t < delay {
			continue
		}
		if p.Label != "" { // otherwise the case is missed, and LM and SM are scored where they last were
			answer = p.Box
		}
		truth, hit := s.box(cases[t-delay]), 0.0
		if p.Label == s.labels[cases[t-delay].object] {
			hit = 1
		}
		at, should := answer.Centre(), truth.Centre()
		right, away, off = append(right, hit), append(away, side*math.Hypot(at.X-should.X, at.Y-should.Y)), append(off, side*math.Abs(answer.W-truth.W))
	}
	used, all := b.Neurons()
	r.Recognition, r.LocationError, r.ScaleError = stat.Mean(right, nil), stat.Mean(away, nil), stat.Mean(off, nil)
	r.Utilization = float64(used) / float64(all)
	return nil
}
