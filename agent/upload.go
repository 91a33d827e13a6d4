package agent

import (
	"cmp"
	"fmt"

	"wwn/agent/store"
	"wwn/teacher/link"
	"wwn/teacher/protocol"
)

// upload is a verb and file, and the revision that they led to.
type upload struct {
	which    string
	revision int64
}

// upload reads a brain file, and for a merge teaches its album to a copy of the
// brain. Meanwhile lessons are refused, since that copy would not have them.
func (r *Robot) upload(m link.Message) {
	which := m.Verb + string(m.Transaction)
	if r.lastUpload == (upload{which, r.Agent.revision}) { // a duplicate
		r.respond(m, nil, nil)
		return
	}
	mine := r.Agent.memory.Snapshot()
	r.uploading, r.Agent.learning.revoked = true, true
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
		r.finished <- func() {
			r.uploading = false
			if err = r.replace(s, err); err == nil {
				r.Agent.memory.Untouched = m.Verb == protocol.VerbReplace
				r.lastUpload = upload{which, r.Agent.revision}
			}
			r.respond(m, nil, err)
		}
	}
}
