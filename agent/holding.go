package agent

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"wwn/brain"
	"wwn/teacher/protocol"
)

// lateRenewal is how long after "keep learning" has run out a renewal still extends it, to ride out a poor network.
const lateRenewal = 3 * time.Second

// keepLearning begins or renews the learning of a thing as it moves.
//
// Beginning gives the teacher's name to whatever is followed. So a renewal, which may
// have been held up while attention moved on, must never be taken for a beginning.
func (a *Agent) keepLearning(l protocol.Lesson) error {
	label := string(l.Label)
	mayBeRenewal := l.Frame == nil && slices.Contains(a.keptLabels, label)
	a.noteKept(label)
	seen, err := a.history.find(l.Frame)
	if err != nil {
		return err
	}
	if a.learning.covers(a.now) && a.learning.teacher != l.Teacher {
		return fmt.Errorf("someone else is teaching %q just now", a.learning.label)
	}
	continues := a.learning.label == label && a.now < a.learning.until+lateRenewal
	switch {
	case l.Renew && (!continues || a.learning.teacher != l.Teacher):
		return errors.New("that has ended, since the robot did not hear from its teacher in time")
	case continues && a.learning.revoked && (l.Renew || l.Frame == nil):
		a.learning.until = a.now
		if a.learning.full {
			return fmt.Errorf("the brain has no room for another view of %q, so that has ended", label)
		}
		return errors.New("the brain was changed meanwhile, so that has ended")
	case !continues || a.learning.revoked:
		if err := a.nameWhatIsFollowed(label, seen, mayBeRenewal); err != nil {
			return err
		}
	}
	a.learning = lease{label: label, teacher: l.Teacher, until: a.now + protocol.LearningLease}
	return nil
}

// noteKept remembers that a label has been asked to be kept learning.
func (a *Agent) noteKept(label string) {
	if !slices.Contains(a.keptLabels, label) {
		oldest := max(len(a.keptLabels)-brain.MostLabels, 0)
		a.keptLabels = append(a.keptLabels[oldest:], label)
	}
}

// nameWhatIsFollowed teaches the followed thing under a label, whatever the brain calls it,
// unless attention has moved since the frame that the teacher saw.
func (a *Agent) nameWhatIsFollowed(label string, seen *moment, mayBeRenewal bool) error {
	now := a.look()
	followed := a.sight.Label
	switch {
	case followed == "":
		if err := a.memory.Brain.Check(nil, brain.KeepLearning(label)); err != nil {
			return fmt.Errorf("nothing is being followed, and %w", err)
		}
		return nil
	case seen != now && followed != seen.sight.Label:
		return fmt.Errorf("it has turned to %q meanwhile", string(followed))
	case mayBeRenewal && string(followed) != label:
		return fmt.Errorf(`it has turned to %q meanwhile, so that has ended: to call that %q, say in which "frame"`, string(followed), label)
	}
	return a.see(brain.ThisIs(label, a.sight.Box))
}
