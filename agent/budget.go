package agent

import (
	"math/rand/v2"
	"time"

	"wwn/brain"
	"wwn/scene"
)

const (
	// budgetShare is the share of the time between frames that a tick may take. The rest is for capture, previews and teachers.
	budgetShare = 0.5
	leastBudget = 0.1
	// The machine is timed on a few searches of trialBudget each, and the quickest counts.
	trialBudget   = 0.25
	trialSearches = 3
)

// WithBudget returns the settings for a live brain, whose frames come at the given rate a second.
// If they give no budget, it is the one whose tick fits between the frames on this machine, and the usual one at most.
func WithBudget(s brain.Settings, rate float64) brain.Settings {
	if s.Budget == 0 {
		fitting := trialBudget * budgetShare / rate / timeSearch().Seconds()
		s.Budget = min(max(scene.Round(fitting), leastBudget), 1)
	}
	return s
}

// timeSearch returns how long a search of trialBudget takes, in frames of noise.
func timeSearch() time.Duration {
	settings := brain.Defaults()
	settings.Budget = trialBudget
	b, _ := brain.New(settings) // The defaults are sound.
	f, noise := &scene.Frame{}, rand.NewChaCha8([32]byte{})
	f.Resize(320, 240)
	see := func(s brain.Supervision) time.Duration {
		_, _ = noise.Read(f.Y) // It never fails.
		f.Taken += time.Second
		began := time.Now()
		_, _ = b.See(brain.Input{Frame: f, Supervision: s}) // The frame and the box are sound.
		return time.Since(began)
	}
	see(brain.ThisIs("noise", scene.Box{X: 0.5, Y: 0.5, W: 0.04, H: 0.05}))
	quickest := time.Hour
	for range trialSearches {
		quickest = min(quickest, see(brain.Supervision{}))
	}
	return quickest
}
