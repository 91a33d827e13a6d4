package agent

import (
	"wwn/brain"
	"wwn/scene"
)

// thoroughBudget lets one tick search a whole frame for one name.
const thoroughBudget = 20

// skip lets time pass for a frame that the brain is not to see: leases run out, and the owner can still move the head.
// The brain's own clock stands still, so that it does not take the pause for a time in which the thing was not there.
func (a *Agent) skip(f *scene.Frame) error {
	a.gaze.SetPeriod(f.Taken - a.now)
	a.lag += f.Taken - a.now
	a.now, a.resuming = f.Taken, true
	a.history.expire(a.now)
	if had, err := a.obey(f); had {
		return err
	}
	return a.gaze.Stay()
}

// forBrain returns a moment's frame with the time that the brain's clock had then. It is valid until the next call.
func (a *Agent) forBrain(m *moment) *scene.Frame {
	a.retimed = *m.frame
	a.retimed.Taken -= m.lag
	return &a.retimed
}

// regain looks all over the first frame after a pause for the thing that was attended before it, which may have moved far meanwhile.
func (a *Agent) regain(label string, standing brain.Supervision) {
	b := a.memory.Brain
	usual := b.Parameters()
	thorough := usual
	thorough.Budget = max(usual.Budget, thoroughBudget)
	// The world has moved on, so the brain's clock catches up. Otherwise it would doubt that a thing could leap so far.
	a.lag, a.history.newest().lag = 0, 0
	b.SetParameters(thorough)
	err := a.see(brain.LookFor(label))
	b.SetParameters(usual)
	if err != nil || a.sight.Label == "" {
		_ = a.see(standing) // It has passed the brain's check on this frame already.
	}
}
