package agent

import (
	"cmp"
	"errors"

	"wwn/agent/store"
	"wwn/brain"
	"wwn/teacher/link"
	"wwn/teacher/protocol"
)

// mostChores is how many slow requests may wait their turn.
const mostChores = 32

// answer carries out a message. What is slow goes to another goroutine, so that no frame waits.
func (r *Robot) answer(m link.Message) {
	switch rule := protocol.Rules[m.Verb]; {
	case r.uploading && changesMemory(m.Message):
		r.Link.Respond(m, m.Answer(errors.New("a brain is being uploaded: try again in a moment")))
	case (rule.Pictures || rule.Upload) && len(r.chores) == mostChores:
		r.Link.Respond(m, m.Answer(errors.New("the robot is busy: try again in a moment")))
	case rule.Pictures:
		r.show(m)
	case rule.Upload:
		r.upload(m)
	case m.Verb == protocol.VerbCalibrate:
		r.calibrate(m)
	case m.Verb == protocol.VerbHealth:
		response := m.Answer(nil)
		response.Health = r.health()
		r.Link.Respond(m, response)
	default:
		sight, err := r.carryOut(m.Message)
		r.respond(m, sight, err)
	}
}

func changesMemory(m protocol.Message) bool {
	switch m.Verb {
	case protocol.VerbUndo, protocol.VerbRename, protocol.VerbForget, protocol.VerbNew, protocol.VerbRestore, protocol.VerbReplace, protocol.VerbMerge:
		return true
	}
	return m.Verb == protocol.VerbLesson && m.Teaches()
}

func (r *Robot) respond(m link.Message, sight *protocol.Sight, err error) {
	response := m.Answer(err)
	if response.Sight = sight; err == nil && changesMemory(m.Message) {
		response.Revision = r.Agent.revision
	}
	r.announce()
	r.Link.Respond(m, response)
}

func (r *Robot) carryOut(m protocol.Message) (sight *protocol.Sight, err error) {
	a := r.Agent
	switch m.Verb {
	case protocol.VerbLesson:
		return r.lesson(m.Lesson)
	case protocol.VerbPin:
		err = a.history.pin(m.Frame, a.now)
	case protocol.VerbUndo:
		err = r.undo(m.Teacher)
	case protocol.VerbRename:
		err = r.rename(m)
	case protocol.VerbForget:
		err = r.adopt(a.memory.Snapshot().Without(string(m.Label)))
	case protocol.VerbFollow:
		if a.notFollowing = !*m.On; a.goal != "" {
			a.gaze.Hunt()
		}
	case protocol.VerbHead:
		if err = r.cameraWorks(); err == nil {
			r.breakOff(errors.New("the owner took the head"))
			err = a.direct(m)
		}
	case protocol.VerbSet:
		r.set(m)
	case protocol.VerbStep:
		r.paused, r.stepping = true, true
	case protocol.VerbNew:
		var newborn *store.Memory
		if newborn, err = store.Newborn(r.Birth); err == nil {
			err = r.replace(newborn.Snapshot(), nil)
		}
	case protocol.VerbRestore:
		err = r.restore()
	}
	return nil, err
}

func (r *Robot) set(m protocol.Message) {
	b := r.Agent.memory.Brain
	t := b.Temper()
	t.Alpha, t.Learning = *cmp.Or(m.Alpha, &t.Alpha), cmp.Or(brain.Learning(m.Learning), t.Learning)
	b.SetTemper(t)
	if r.paused = *cmp.Or(m.Paused, &r.paused); m.Learning == string(brain.FromNothing) {
		r.Agent.learning.revoked = true
	}
}
