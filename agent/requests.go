package agent

import (
	"cmp"
	"errors"

	"wwn/brain"
	"wwn/teacher/link"
	"wwn/teacher/protocol"
)

// mostChores is how many slow requests may wait their turn.
const mostChores = 32

// answer carries out a message. What is slow goes to another goroutine, so that no frame waits.
func (r *Robot) answer(m link.Message) {
	isPictures := m.Verb == protocol.VerbThumbnails || m.Verb == protocol.VerbWeights
	switch {
	case r.swap.refuses(m.Message):
		r.respond(m, protocol.Response{}, errSwapping)
	case (isPictures || isSwap(m.Verb)) && len(r.chores) == mostChores:
		r.respond(m, protocol.Response{}, errors.New("the robot is busy: try again in a moment"))
	case isPictures:
		r.show(m)
	case isSwap(m.Verb):
		r.beginSwap(m)
	case m.Verb == protocol.VerbDownload:
		r.download(m)
	case m.Verb == protocol.VerbCalibrate:
		r.calibrate(m)
	case m.Verb == protocol.VerbHealth:
		r.respond(m, protocol.Response{Health: r.health()}, nil)
	case m.Verb == protocol.VerbLesson:
		response, err := r.lesson(m.Lesson)
		r.respond(m, response, err)
	default:
		r.respond(m, protocol.Response{}, r.carryOut(m.Message))
	}
}

func changesMemory(m protocol.Message) bool {
	switch m.Verb {
	case protocol.VerbUndo, protocol.VerbRename, protocol.VerbForget:
		return true
	case protocol.VerbLesson:
		return m.Teaches()
	}
	return isSwap(m.Verb)
}

// respond publishes the state that a message has led to, and then its response: the error, or else the given findings.
func (r *Robot) respond(m link.Message, findings protocol.Response, err error) {
	m.Upload.Close()
	response := m.Answer(err)
	if err == nil {
		response.Sight, response.Label, response.Health = findings.Sight, findings.Label, findings.Health
		if changesMemory(m.Message) {
			response.Revision = r.Agent.revision
		}
	}
	r.saveOrders()
	r.announce()
	r.Link.Respond(m, response)
}

func (r *Robot) carryOut(m protocol.Message) error {
	a := r.Agent
	switch m.Verb {
	case protocol.VerbPin:
		if a.blindness != nil {
			return a.blindness
		}
		return a.history.pin(m.Frame, a.now)
	case protocol.VerbUndo:
		return r.undo(m.Teacher)
	case protocol.VerbRename:
		return r.rename(m)
	case protocol.VerbForget:
		return r.forget(string(m.Label))
	case protocol.VerbFollow:
		a.notFollowing = !*m.On
		if a.goal != "" {
			a.gaze.Hunt()
		}
	case protocol.VerbHead:
		if err := r.cameraWorks(); err != nil {
			return err
		}
		r.breakOff(errors.New("the owner took the head"))
		return a.direct(m)
	case protocol.VerbSet:
		r.set(m)
	case protocol.VerbStep:
		r.paused, r.stepping = true, true
	}
	return nil
}

func (r *Robot) set(m protocol.Message) {
	b := r.Agent.memory.Brain
	t := b.Parameters()
	t.Alpha, t.Learning = *cmp.Or(m.Alpha, &t.Alpha), cmp.Or(brain.Learning(m.Learning), t.Learning)
	b.SetParameters(t)
	r.paused = *cmp.Or(m.Paused, &r.paused)
	if m.Learning == string(brain.FromNothing) {
		r.Agent.learning.revoked = true
	}
}
