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

// renaming says what an edit does to one name. If to is empty, the thing may no longer
// be what the name stands for. The zero value leaves every name alone.
type renaming struct{ from, to string }

// apply returns what a label becomes.
func (r renaming) apply(label string) string {
	if label == r.from {
		return r.to
	}
	return label
}

// change is something that can be undone.
type change struct {
	protocol.Change
	before store.Snapshot
	undoes renaming // What undoing it does to the name that it concerns.
	at     time.Duration
}

// edit makes the memory what a snapshot of it holds. The goal and attention stay with their things, unless those are gone.
func (a *Agent) edit(s store.Snapshot, r renaming) error {
	attended := r.apply(string(a.sight.Label))
	if err := a.memory.Restore(s, attended); err != nil {
		return err
	}
	if r.to != "" {
		a.goal = r.apply(a.goal)
	}
	a.handover.label, a.favourite.label = r.apply(a.handover.label), r.apply(a.favourite.label)
	a.memoryChanged(attended)
	return nil
}

// memoryChanged lets go of whatever names a thing that the brain no longer knows. attended is the attended thing's name now.
func (a *Agent) memoryChanged(attended string) {
	known := a.memory.Brain.Labels()
	for _, label := range []*string{&attended, &a.goal, &a.handover.label, &a.favourite.label} {
		if !slices.Contains(known, *label) {
			*label = ""
		}
	}
	a.learning.revoked = true
	a.revision++
	a.edits++
	if attended != "" {
		a.sight.Label, a.sight.Others = protocol.Label(attended), nil
		return
	}
	a.loseSight()
	if a.history.newest() != nil && a.blindness == nil {
		a.looked = false
		a.look() // A paused robot has no next frame in which to find what it knows now.
	}
}

// undoably does something for a teacher, and keeps the memory from before it if that has changed.
func (r *Robot) undoably(teacher, what string, undoes renaming, do func() error) error {
	a := r.Agent
	next := change{Teacher: teacher, What: what, undoes: undoes, at: a.now}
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

// lesson hears a lesson so that it can be undone, and returns what the response is to say of it.
func (r *Robot) lesson(l protocol.Lesson) (response protocol.Response, err error) {
	if l.Say == protocol.KeepLearning && r.paused {
		return response, errors.New("the robot is paused")
	}
	if l.Say == protocol.NewThing {
		l = r.Agent.named(l)
		response.Label = string(l.Label)
	}
	hear := func() (err error) {
		response.Sight, err = r.Agent.Hear(l)
		return err
	}
	switch label := string(l.Label); {
	case !l.Teaches():
		err = hear()
	case label == "" || l.Say == protocol.NotThat:
		err = r.undoably(l.Teacher, "“not that”", renaming{}, hear)
	default:
		err = r.undoably(l.Teacher, "teaching “"+label+"”", renaming{from: label}, hear)
	}
	return response, err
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
	return r.Agent.edit(last.before, last.undoes)
}

func (r *Robot) rename(m protocol.Message) error {
	a, label, to := r.Agent, string(m.Label), string(m.To)
	others := slices.DeleteFunc(a.memory.Brain.Labels(), func(known string) bool { return known == label })
	if err := m.To.CheckNew(others); err != nil {
		return err
	}
	renamed, err := a.memory.Snapshot().Renamed(label, to)
	if err != nil {
		return err
	}
	return r.undoably(m.Teacher, "renaming “"+label+"”", renaming{to, label}, func() error {
		return a.edit(renamed, renaming{label, to})
	})
}

// forget erases a name. Nothing before it can then be undone, since that would bring its pictures back.
func (r *Robot) forget(label string) error {
	s, err := r.Agent.memory.Snapshot().Without(label)
	if err != nil {
		return err
	}
	r.changes = nil
	return r.Agent.edit(s, renaming{from: label})
}
