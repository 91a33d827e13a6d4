package agent

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"wwn/agent/store"
	"wwn/teacher/protocol"
)

const (
	mostUndos = 10
	// runGap is the pause that ends a run of lessons on one name, which is undone as one teaching.
	runGap = time.Second
)

// change is something that can be undone.
type change struct {
	protocol.Change
	before store.Snapshot
	at     time.Duration
}

// become gives the agent another memory, and lets go of whatever named the old one's things.
func (a *Agent) become(s store.Snapshot, err error) error {
	if err == nil {
		err = a.memory.Become(s)
	}
	if err != nil {
		return err
	}
	if !slices.Contains(a.memory.Brain.Labels(), a.goal) {
		a.goal = ""
	}
	a.learning.revoked, a.handover, a.favourite = true, handover{}, lease{}
	a.gaze.Forget()
	a.revision++
	if a.looked = false; a.history.newest() != nil {
		a.look() // or a paused robot would go on claiming what it no longer knows
	}
	return nil
}

// undoably does something for a teacher, and keeps the memory from before it if that has changed.
func (r *Robot) undoably(teacher, what string, do func() error) error {
	a, next := r.Agent, change{Teacher: teacher, What: what}
	next.at = a.now
	if n := len(r.changes); n > 0 && r.changes[n-1].Change == next.Change && next.at-r.changes[n-1].at < runGap {
		r.changes[n-1].at = next.at
		return do()
	}
	next.before = a.memory.Snapshot()
	revision, learning := a.revision, a.learning
	err := do()
	if a.revision != revision || err == nil && a.learning != learning {
		r.changes = append(slices.Delete(r.changes, 0, max(len(r.changes)+1-mostUndos, 0)), next)
	}
	return err
}

func (r *Robot) lesson(l protocol.Lesson) (sight *protocol.Sight, err error) {
	hear := func() (err error) {
		sight, err = r.Agent.Hear(l)
		return err
	}
	switch {
	case !l.Teaches():
		err = hear()
	case l.Label == "" || l.Say == protocol.NotThat:
		err = r.undoably(l.Teacher, "“not that”", hear)
	default:
		err = r.undoably(l.Teacher, "teaching “"+string(l.Label)+"”", hear)
	}
	return sight, err
}

func (r *Robot) undo(teacher string) error {
	if len(r.changes) == 0 {
		return errors.New("there is nothing to undo")
	}
	last := r.changes[len(r.changes)-1]
	if teacher != "" && teacher != last.Teacher {
		return fmt.Errorf("the last change, %s, was someone else's", last.What)
	}
	r.changes = slices.Delete(r.changes, len(r.changes)-1, len(r.changes))
	return r.Agent.become(last.before, nil)
}

func (r *Robot) rename(m protocol.Message) error {
	a, label, to := r.Agent, string(m.Label), string(m.To)
	return r.undoably(m.Teacher, "renaming “"+label+"”", func() error {
		goal := a.goal
		err := a.become(a.memory.Snapshot().Renamed(label, to))
		if err == nil && goal == label {
			a.goal = to
		}
		return err
	})
}

// adopt gives the agent a memory that has no way back but what it holds itself.
func (r *Robot) adopt(s store.Snapshot, err error) error {
	if err = r.Agent.become(s, err); err == nil {
		r.changes = nil
	}
	return err
}

// replace puts another brain in this one's place, and sets this one aside. A brain that is just
// as it was born or uploaded is no loss, so it does not push out the one that was set aside for it.
func (r *Robot) replace(s store.Snapshot, err error) error {
	m := r.Agent.memory
	if m.Previous() != nil && (m.Untouched || len(m.Brain.Labels()) == 0) {
		return r.adopt(s.After(*m.Previous()), err)
	}
	return r.adopt(s.After(m.Snapshot()), err)
}

// restore swaps the brain with the one that was set aside.
func (r *Robot) restore() error {
	m := r.Agent.memory
	if m.Previous() == nil {
		return errors.New("no brain has been set aside")
	}
	return r.adopt(m.Previous().After(m.Snapshot()), nil)
}
