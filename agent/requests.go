package agent

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image/png"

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
		snapshot := r.Agent.memory.Snapshot()
		r.chores <- func() { r.Link.Respond(m, r.show(m.Message, snapshot)) }
	case rule.Upload:
		r.upload(m)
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
		err = a.history.pin(m.Frame)
	case protocol.VerbUndo:
		err = r.undo(m.Teacher)
	case protocol.VerbRename:
		err = r.rename(m)
	case protocol.VerbForget:
		err = r.adopt(a.memory.Snapshot().Without(string(m.Label)))
	case protocol.VerbFollow:
		a.lazy = !*m.On
	case protocol.VerbHead:
		err = a.direct(m)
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
		if err = errors.New("no brain has been set aside"); a.memory.Previous() != nil {
			err = r.replace(*a.memory.Previous(), nil)
		}
	}
	return nil, err
}

func (r *Robot) set(m protocol.Message) {
	b := r.Agent.memory.Brain
	t := b.Temper()
	b.SetTemper(brain.Temper{Alpha: *cmp.Or(m.Alpha, &t.Alpha), Learning: cmp.Or(brain.Learning(m.Learning), t.Learning)})
	if r.paused = *cmp.Or(m.Paused, &r.paused); m.Learning == string(brain.FromNothing) {
		r.Agent.learning = lease{}
	}
}

// show answers a request for pictures from a snapshot.
func (r *Robot) show(m protocol.Message, s store.Snapshot) protocol.Response {
	response := m.Answer(nil)
	add := func(title string, image []byte) {
		response.Pictures = append(response.Pictures, protocol.Picture{Title: title, Image: image})
	}
	switch m.Verb {
	case protocol.VerbThumbnails:
		s.Thumbnails(add)
	case protocol.VerbWeights:
		const most = 96
		portraits := s.Portraits()
		for _, p := range portraits[max(len(portraits)-most, 0):] {
			var out bytes.Buffer
			_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, p.Weights) // fails only on a writer's error
			add(p.Title, out.Bytes())
		}
	case protocol.VerbDownload:
		file, err := s.Export()
		if err == nil && len(file) > protocol.LargestUpload {
			err = errors.New("the brain is over 64 MB, which is too large to send: copy its file")
		}
		if err != nil {
			return m.Answer(err)
		}
		r.Link.Deliver(file)
	}
	return response
}

// upload reads a brain file, and for a merge teaches its album to a copy of the
// brain. Meanwhile lessons are refused, since that copy would not have them.
func (r *Robot) upload(m link.Message) {
	mine := r.Agent.memory.Snapshot()
	r.uploading, r.Agent.learning = true, lease{}
	r.chores <- func() {
		s, err := store.Import(m.File)
		for _, label := range s.Labels() {
			err = cmp.Or(err, protocol.Label(label).Check())
		}
		if err != nil {
			err = fmt.Errorf("that file was not used: %w", err)
		} else if m.Verb == protocol.VerbMerge {
			s, err = mine.Merged(s)
		}
		r.uploaded <- func() {
			r.uploading = false
			r.respond(m, nil, r.replace(s, err))
		}
	}
}
