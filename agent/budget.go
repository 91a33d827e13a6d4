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
)

// MeasureBudget times a search on this machine, and returns the budget whose tick fits between
// frames that come at the given rate. It is the usual one at most, and takes about as long as such a tick.
func MeasureBudget(rate float64) float64 {
	const trial, tries = 0.25, 3
	s := brain.Defaults()
	s.Budget = trial
	b, _ := brain.New(s) // the defaults are sound
	f, dice := &scene.Frame{}, rand.NewChaCha8([32]byte{})
	f.Resize(320, 240)
	quickest := time.Hour
	for try := range 1 + tries {
		_, _ = dice.Read(f.Y)
		in, began := brain.Input{Frame: f}, time.Now()
		if f.Taken += time.Second; try == 0 {
			in.Supervision = brain.ThisIs("noise", scene.Box{X: 0.5, Y: 0.5, W: 0.04, H: 0.05})
		}
		if _, _ = b.See(in); try > 0 {
			quickest = min(quickest, time.Since(began))
		}
	}
	return min(max(scene.Round(trial*budgetShare/rate/quickest.Seconds()), leastBudget), 1)
}
