package agent

import "time"

// saveEvery is how often what was taught goes to disk.
const saveEvery = time.Second

// outcome is how the save of a revision ended.
type outcome struct {
	revision int64
	err      error
}

// save starts writing the brain, if it has changed and the last write is done.
func (r *Robot) save() {
	if r.File == nil || r.saving != nil || r.saved == r.Agent.revision {
		return
	}
	snapshot, revision, done := r.Agent.memory.Snapshot(), r.Agent.revision, make(chan outcome, 1)
	r.saving = done
	go func() { done <- outcome{revision, r.File.Save(snapshot)} }()
}

func (r *Robot) endSave(o outcome) error {
	if r.saving = nil; o.err == nil {
		r.saved = o.revision
	}
	r.report("disk", o.err)
	r.announce()
	return o.err
}

func (r *Robot) saveLast() error {
	if r.saving != nil {
		_ = r.endSave(<-r.saving) // a failure is tried again below
	}
	if r.save(); r.saving != nil {
		return r.endSave(<-r.saving)
	}
	return nil
}
