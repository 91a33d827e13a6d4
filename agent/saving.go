package agent

import (
	"errors"
	"time"

	"wwn/agent/store"
)

const (
	// saveEvery is how often what was taught goes to disk.
	saveEvery = time.Second
	// What the brain teaches itself waits for longer, to spare an SD card: for
	// idleSaveEvery, and for as long as it takes to keep under idleBytes in a day.
	idleSaveEvery = 10 * time.Minute
	idleBytes     = 100 << 20
)

// slowSave is the time after which a save that has not ended is reported.
const slowSave = 30 * time.Second

// idleWait returns how long self-taught views wait after a save of the given size.
func idleWait(bytes int64) time.Duration {
	return max(idleSaveEvery, time.Duration(float64(bytes)/idleBytes*float64(24*time.Hour)))
}

// outcome is how a save ended.
type outcome struct {
	revision, selfTaught int64
	bytes                int64
	err                  error
}

// save starts writing the brain, if it is due and the last write is done.
func (r *Robot) save(last bool) {
	a := r.Agent
	if r.saving != nil && time.Since(r.saveBegan) > slowSave {
		r.report("disk", errors.New("a save has not ended in half a minute: the card may be failing"))
	}
	if r.saving != nil || r.isUnloaded() || !r.isSaveDue(last) {
		return
	}
	snapshot := a.memory.Snapshot().Marked(store.Mark{Boot: r.Link.Boot(), Revision: a.revision})
	o, done := outcome{revision: a.revision, selfTaught: a.selfTaught}, make(chan outcome, 1)
	r.saving, r.saveBegan = done, time.Now()
	r.snapshotUsers.Go(func() {
		if r.File != nil {
			o.bytes, o.err = r.File.Save(snapshot)
		} else {
			o.err = r.Shelf.Tidy(snapshot)
		}
		done <- o
	})
}

// isSaveDue reports whether there is a lesson to save, or a self-taught view whose time has come, or a file that has been deleted.
func (r *Robot) isSaveDue(last bool) bool {
	a := r.Agent
	switch {
	case r.saved != a.revision:
		return true
	case r.File == nil:
		return false
	case r.savedSelfTaught != a.selfTaught && (last || time.Now().After(r.idleDue)):
		return true
	}
	return r.File.Gone() && len(a.memory.Brain.Labels()) > 0
}

func (r *Robot) endSave(o outcome) error {
	if r.saving = nil; o.err == nil || errors.Is(o.err, store.ErrUntidy) { // The next save tidies again.
		r.saved, r.savedSelfTaught, r.idleDue = o.revision, o.selfTaught, time.Now().Add(idleWait(o.bytes))
	}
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
