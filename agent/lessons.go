package agent

import (
	"errors"
	"fmt"
	"time"

	"wwn/brain"
	"wwn/scene"
	"wwn/teacher/protocol"
)

// lease is a label that holds until a time.
type lease struct {
	label string
	until time.Duration
}

func (l lease) covers(t time.Duration) bool { return l.label != "" && t < l.until }

// handover is a thing that attention should move to in the next frame.
type handover struct {
	label   string
	bearing scene.Pose // where it was when it was taught
}

// Hear turns a lesson into supervision. A sight comes back only as the answer to "what is there?".
func (a *Agent) Hear(l protocol.Lesson) (*protocol.Sight, error) {
	m, err := a.history.find(l.Frame)
	if err != nil {
		return nil, err
	}
	label := string(l.Label)
	switch l.Say {
	case protocol.ThisIs:
		if l.Box == nil {
			return nil, a.teach(m, brain.NothingHere())
		}
		return nil, a.teach(m, brain.ThisIs(label, *l.Box))
	case protocol.KeepLearning:
		return nil, a.keepLearning(label)
	case protocol.NotThat:
		return nil, a.notThat(m, l.Box)
	case protocol.LookFor:
		return nil, a.lookFor(label)
	case protocol.WhatIsThere:
		return a.whatIsThere(m, *l.Point)
	}
	return nil, fmt.Errorf("%q is not a lesson", l.Say)
}

// teach gives a lesson on one frame, and holds the head.
func (a *Agent) teach(m *moment, s brain.Supervision) error {
	if m == a.history.newest() {
		return a.seeStill(s)
	}
	p, err := a.memory.Brain.Recall(m.frame, s)
	if err != nil {
		return err
	}
	a.remember(m.frame, p)
	a.hold()
	const sameThing = 0.3 // overlap
	if attended := string(m.sight.Label) == s.Label && m.sight.Box.Overlap(s.Box) > sameThing; s.Label != "" && !attended {
		a.handover = handover{s.Label, a.lens(m).Bearing(m.sight.Pose, s.Box.Centre())}
	}
	return nil
}

// seeStill ticks the brain on the newest frame with the head held.
func (a *Agent) seeStill(s brain.Supervision) error {
	if err := a.see(s); err != nil {
		return err
	}
	a.hold()
	a.handover = handover{}
	return nil
}

// hold keeps the head still for long enough to bridge a run of lessons, each of which arrives after its frame.
func (a *Agent) hold() {
	const bridge = 150 * time.Millisecond
	a.still = a.history.newest().frame.Taken + bridge
	a.gaze.Hold()
}

// handOver picks up a thing that was taught on a past frame: where it was, or else wherever it has gone.
func (a *Agent) handOver(now *moment) (found bool) {
	h := a.handover
	if a.handover = (handover{}); h.label == "" || a.goal != "" && a.goal != h.label {
		return false
	}
	there := brain.WhatIsAt(a.lens(now).Project(now.sight.Pose, h.bearing))
	there.Imposed, there.Label = there.Imposed|brain.TM, h.label
	for _, s := range [...]brain.Supervision{there, brain.LookFor(h.label)} {
		if a.see(s) == nil && now.sight.Label != "" {
			return true
		}
	}
	return false
}

func (a *Agent) keepLearning(label string) error {
	now := a.history.newest()
	if !a.learning.covers(now.frame.Taken) || a.learning.label != label {
		// The teacher names what is followed now, whatever the brain calls it.
		if sight := a.look().sight; sight.Label != "" {
			if err := a.see(brain.ThisIs(label, sight.Box)); err != nil {
				return err
			}
		} else if err := a.memory.Brain.Check(nil, brain.KeepLearning(label)); err != nil {
			return fmt.Errorf("nothing is being followed, and %w", err)
		}
	}
	a.learning = lease{label, now.frame.Taken + protocol.LearningLease}
	return nil
}

func (a *Agent) notThat(m *moment, box *scene.Box) error {
	if box == nil {
		if m == a.history.newest() {
			a.look()
		}
		if m.sight.Label == "" {
			return errors.New("nothing was claimed in that frame")
		}
		box = &m.sight.Box
	}
	a.learning = lease{}
	return a.teach(m, brain.ThisIs("", *box))
}

func (a *Agent) lookFor(label string) error {
	if err := a.memory.Brain.Check(nil, brain.LookFor(label)); err != nil {
		return err
	}
	a.goal = label
	return nil
}

func (a *Agent) whatIsThere(m *moment, p scene.Point) (*protocol.Sight, error) {
	now := a.history.newest()
	if err := a.seeStill(brain.WhatIsAt(a.carry(p, m, now))); err != nil {
		return nil, err
	}
	answer := now.sight
	return &answer, nil
}
