package agent

import "time"

const (
	// saveEvery is how often what was taught goes to disk.
	saveEvery = time.Second
	// What the brain teaches itself waits for longer, to spare an SD card: for
	// museSaveEvery, and for as long as it takes to keep under museBytes in a day.
	museSaveEvery = 10 * time.Minute
	museBytes     = 100 << 20
)

// outcome is how a save ended.
type outcome struct {
	revision, musings int64
	bytes             int
	err               error
}

// save starts writing the brain, if it is due and the last write is done.
func (r *Robot) save(last bool) {
	a := r.Agent
	if r.File == nil || r.saving != nil || r.saved == a.revision && (r.savedMusings == a.musings || !last && time.Now().Before(r.museDue)) {
		return
	}
	snapshot, o, done := a.memory.Snapshot(), outcome{revision: a.revision, musings: a.musings}, make(chan outcome, 1)
	r.saving = done
	go func() {
		o.bytes, o.err = r.File.Save(snapshot)
		done <- o
	}()
}

func (r *Robot) endSave(o outcome) error {
	if r.saving = nil; o.err == nil {
		r.saved, r.savedMusings = o.revision, o.musings
	}
	r.museDue = time.Now().Add(max(museSaveEvery, time.Duration(float64(o.bytes)/museBytes*float64(24*time.Hour))))
	r.report("disk", o.err)
	r.announce()
	return o.err
}

func (r *Robot) saveLast() error {
	if r.saving != nil {
		_ = r.endSave(<-r.saving) // a failure is tried again below
	}
	if r.save(true); r.saving != nil {
		return r.endSave(<-r.saving)
	}
	return nil
}
