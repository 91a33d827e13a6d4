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
	label, teacher string
	until          time.Duration
	revoked        bool // the brain has been changed under it
	full           bool // or has had no room for a view
}

func (l lease) covers(t time.Duration) bool { return l.label != "" && !l.revoked && t < l.until }

// handoverWithin is how long the head looks for a thing where it was taught.
const handoverWithin = 2 * time.Second

// favouredFor is how long it then stays the goal, or a better known thing could take attention while it is on probation.
const favouredFor = time.Second

// handover is a thing that attention should move to as soon as it can.
type handover struct {
	label   string
	bearing scene.Pose // where it was when it was taught
	until   time.Duration
	tried   bool // it was not there
}

// Hear turns a lesson into supervision. A sight comes back only as the answer to "what is there?".
func (a *Agent) Hear(l protocol.Lesson) (*protocol.Sight, error) {
	if l.Say == protocol.NewThing {
		l = a.named(l)
	}
	label := string(l.Label)
	if l.Say == protocol.LookFor && l.Frame == nil {
		return nil, a.lookFor(label)
	}
	if err := a.check(l); err != nil {
		return nil, err
	}
	if l.Say == protocol.KeepLearning {
		return nil, a.keepLearning(l)
	}
	m, err := a.history.find(l.Frame)
	if err != nil {
		return nil, err
	}
	switch l.Say {
	case protocol.ThisIs:
		if l.Box == nil {
			return nil, a.teach(m, brain.NothingHere())
		}
		return nil, a.teach(m, brain.ThisIs(label, *l.Box))
	case protocol.NotThat:
		return nil, a.notThat(m, l.Box, l.Teacher)
	case protocol.LookFor:
		return nil, a.lookFor(label)
	case protocol.WhatIsThere:
		return a.whatIsThere(m, *l.Point)
	default:
		return nil, fmt.Errorf("%q is not a lesson", l.Say)
	}
}

// check refuses a lesson on what a dead camera last showed, or one that gives a name that would mislead.
func (a *Agent) check(l protocol.Lesson) error {
	if a.blindness != nil {
		return a.blindness
	}
	if l.Say == protocol.ThisIs || l.Say == protocol.KeepLearning {
		return l.Label.CheckNew(a.memory.Brain.Labels())
	}
	return nil
}

// named returns the lesson on a new thing with a name.
func (a *Agent) named(l protocol.Lesson) protocol.Lesson {
	l.Say, l.Label = protocol.ThisIs, protocol.Label(a.memory.FreeName())
	return l
}

// teach gives a lesson on one frame, and holds the head.
func (a *Agent) teach(m *moment, s brain.Supervision) error {
	// While something is being learned as it moves, no other lesson may take attention off it.
	busy := a.learning.covers(a.now) && a.learning.label != s.Label
	if m == a.history.newest() && !busy {
		return a.seeStill(s)
	}
	p, err := a.memory.Brain.LearnPast(a.forBrain(m), s)
	if err != nil {
		return err
	}
	if a.remember(m.frame, p); busy || p.Full {
		return roomFor(p)
	}
	a.hold()
	if attended := string(m.sight.Label) == s.Label && m.sight.Box.IsOnSameThing(s.Box); s.Label != "" && !attended {
		a.handover = handover{s.Label, a.lens(m).Bearing(m.sight.Pose, s.Box.Centre()), a.now + handoverWithin, false}
	}
	return nil
}

// seeStill ticks the brain on the newest frame with the head held.
func (a *Agent) seeStill(s brain.Supervision) error {
	if err := a.see(s); err != nil {
		return err
	}
	a.hold()
	a.handover, a.favourite = handover{}, lease{}
	return nil
}

// hold keeps the head still for long enough to bridge a run of lessons, each of which arrives after its frame.
func (a *Agent) hold() {
	const bridge = 150 * time.Millisecond
	a.still = a.now + bridge
	a.gaze.Forget()
}

// handOver picks up a thing that was taught on a past frame: where it was, or else wherever it has gone.
func (a *Agent) handOver(now *moment) (looked bool) {
	h := a.handover
	if h.label == "" || a.now > h.until || a.goal != "" && a.goal != h.label {
		a.handover = handover{}
		return false
	}
	there := brain.WhatIsAt(a.lens(now).Project(now.sight.Pose, h.bearing))
	there.Imposed, there.Label = there.Imposed|brain.TM, h.label
	if a.handover.tried = true; h.tried || a.see(there) != nil || a.sight.Label == "" {
		_ = a.see(brain.LookFor(h.label)) // from then on alone, so that the search goes on where it left off
	}
	if a.looked && a.sight.Label != "" {
		a.handover, a.favourite = handover{}, lease{label: h.label, until: a.now + favouredFor}
	}
	return a.looked
}

func (a *Agent) notThat(m *moment, box *scene.Box, teacher string) error {
	if box == nil {
		if m == a.history.newest() {
			a.look()
		}
		if m.sight.Label == "" {
			return errors.New("nothing was claimed in that picture")
		}
		box = &m.sight.Box
	}
	if a.learning.teacher == teacher {
		a.learning.revoked = true
	}
	return a.teach(m, brain.ThisIs("", *box))
}

func (a *Agent) lookFor(label string) error {
	if err := a.memory.Brain.Check(nil, brain.LookFor(label)); err != nil {
		return err
	}
	if a.goal = label; label != "" {
		a.gaze.Hunt()
	}
	return nil
}

func (a *Agent) whatIsThere(m *moment, p scene.Point) (*protocol.Sight, error) {
	now := a.history.newest()
	if err := a.seeStill(brain.WhatIsAt(a.carry(p, m, now))); err != nil {
		return nil, err
	}
	answer := a.sight
	return &answer, nil
}
