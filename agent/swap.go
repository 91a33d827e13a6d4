package agent

import (
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"time"

	"wwn/agent/store"
	"wwn/brain"
	"wwn/teacher/link"
	"wwn/teacher/protocol"
)

const (
	// swapPatience is how long messages wait for a swap to end, so that they act on the brain that they were meant for.
	// After that they are refused, since a lesson that waits too long is given on the wrong frame.
	swapPatience = time.Second
	// largeBrain is the file size from which a brain leaves memory before the next one comes in, since a Pi Zero
	// has no room for two. The robot sees nothing meanwhile.
	largeBrain = 8 << 20
)

var errSwapping = errors.New("the brain is being changed: try again in a moment")

// swap is the work of setting the brain aside and putting another in its place, for new, restore, replace or merge.
// Its run belongs to the goroutine for slow work, and the rest to the robot's loop.
type swap struct {
	message  link.Message
	began    time.Time
	restored *store.SetAside // The brain to bring back, if that is what was asked.
	unloaded bool            // The old brain has left memory.

	old   store.Snapshot
	aside *store.SetAside // The old brain on the shelf. One that knows no name is not kept.
}

// upload is a verb and a file's digest, and the revision that they led to.
type upload struct {
	which    string
	revision int64
}

func isSwap(verb string) bool {
	return verb == protocol.VerbNew || verb == protocol.VerbRestore || protocol.Rules[verb].Upload
}

// holdsMessages reports whether messages should wait for the swap.
func (s *swap) holdsMessages() bool { return s != nil && time.Since(s.began) < swapPatience }

// refuses reports whether a message cannot be carried out during the swap. The head can always be stopped.
func (s *swap) refuses(m protocol.Message) bool {
	if s == nil {
		return false
	}
	needsBrain := m.Verb != protocol.VerbHealth && m.Verb != protocol.VerbHead && m.Verb != protocol.VerbFollow
	return changesMemory(m) || s.unloaded && needsBrain
}

// isUnloaded reports whether the robot is between two brains.
func (r *Robot) isUnloaded() bool { return r.swap != nil && r.swap.unloaded }

// beginSwap starts a swap, which answers the message when it ends.
func (r *Robot) beginSwap(m link.Message) {
	a := r.Agent
	s := &swap{message: m, began: time.Now(), old: a.memory.Snapshot()}
	switch {
	case m.Upload != nil && r.lastUpload == (upload{m.Verb + m.Upload.Digest(), a.revision}):
		r.respond(m, protocol.Response{}, nil) // It is a duplicate.
		return
	case m.Verb == protocol.VerbMerge && a.memory.Brain.Parameters().Learning == brain.FromNothing:
		r.respond(m, protocol.Response{}, errors.New("learning is switched off, and merging teaches"))
		return
	case m.Verb == protocol.VerbRestore:
		restored, err := a.memory.SetAside.Find(m.ID)
		if err != nil {
			r.respond(m, protocol.Response{}, err)
			return
		}
		s.restored = &restored
	}
	r.swap = s
	a.learning.revoked = true
	r.chores <- func() {
		next, err := r.runSwap(s)
		r.finished <- func() { r.endSwap(next, err) }
	}
}

// runSwap returns the next memory. If it fails after the old one has left memory, it returns that one, read back from the shelf.
func (r *Robot) runSwap(s *swap) (*store.Memory, error) {
	var uploaded store.Contents
	if s.message.Upload != nil {
		var err error
		if uploaded, err = checkUpload(s.message.Upload.Reader()); err != nil {
			return nil, fmt.Errorf("that file was not used: %w", err)
		}
	}
	isLarge := false
	if len(s.old.Labels()) > 0 {
		aside, size, err := r.Shelf.Put(s.old)
		if err != nil {
			return nil, err
		}
		s.aside, isLarge = &aside, size >= largeBrain
	}
	if s.message.Verb != protocol.VerbMerge {
		s.old = store.Snapshot{}
	}
	if isLarge {
		r.unload()
	}
	next, err := r.nextMemory(s, uploaded)
	if err == nil || !isLarge {
		return next, err
	}
	debug.FreeOSMemory()
	old, unreadable := r.Shelf.Load(*s.aside, r.Birth.Parameters)
	return old, errors.Join(err, unreadable)
}

// checkUpload returns the contents of a file that is sound, and whose names are.
func checkUpload(file *io.SectionReader) (store.Contents, error) {
	contents, err := store.Check(file)
	if err != nil {
		return contents, err
	}
	for _, label := range contents.Labels() {
		if err := protocol.Label(label).Check(); err != nil {
			return contents, err
		}
	}
	return contents, nil
}

// nextMemory makes the memory that a swap's message asks for.
func (r *Robot) nextMemory(s *swap, uploaded store.Contents) (next *store.Memory, err error) {
	parameters := brain.Defaults().Parameters // The robot's own is set when the swap ends.
	switch s.message.Verb {
	case protocol.VerbNew:
		return store.Newborn(r.Birth)
	case protocol.VerbRestore:
		return r.Shelf.Load(*s.restored, parameters)
	case protocol.VerbReplace:
		next, err = uploaded.Load(parameters)
	default:
		next, err = s.old.Load(parameters)
		s.old = store.Snapshot{} // Each neuron that learns can now give its old weights back.
		if err == nil {
			err = next.Merge(uploaded)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("that file was not used: %w", err)
	}
	return next, nil
}

// unload has the robot's loop let go of the old brain, and returns when its memory is free.
func (r *Robot) unload() {
	done := make(chan struct{})
	r.finished <- func() {
		defer close(done)
		a := r.Agent
		empty, _ := store.Newborn(brain.Defaults()) // The defaults are sound.
		a.take(empty, a.memory.SetAside)
		a.loseSight()
		r.swap.unloaded, r.changes, r.gallery = true, nil, gallery{}
		r.downloads.cancel(errSwapping)
	}
	<-done
	r.snapshotUsers.Wait()
	debug.FreeOSMemory()
}

// endSwap takes up the next memory, if there is one, and answers.
func (r *Robot) endSwap(next *store.Memory, err error) {
	a, s := r.Agent, r.swap
	r.swap = nil
	list := a.memory.SetAside
	switch {
	case err == nil:
		if s.restored != nil {
			list = list.Without(*s.restored)
		}
		if s.aside != nil && s.restored != nil { // The two change places, so none is dropped, even from a list that a power cut has left too long.
			list = list.Adding(*s.aside)
		} else if s.aside != nil {
			list = list.With(*s.aside)
		}
	case next != nil: // The old brain is back, and its copy can go once it is saved.
		list = list.Without(*s.aside)
	case s.unloaded: // The old brain could not be read back, so it stays set aside.
		next, list = a.memory, list.With(*s.aside)
	case s.aside != nil:
		r.Shelf.Discard(*s.aside)
	}
	if next != nil {
		a.take(next, list)
		a.memory.RenumberSetAside()
		a.memoryChanged("")
		r.changes, r.gallery = nil, gallery{}
	}
	if err == nil && s.message.Upload != nil {
		r.lastUpload = upload{s.message.Verb + s.message.Upload.Digest(), a.revision}
	}
	r.respond(s.message, protocol.Response{}, err)
}

// take gives the agent another brain and album, under the parameters that it has.
func (a *Agent) take(next *store.Memory, setAside store.SetAsideList) {
	next.Brain.SetParameters(a.memory.Brain.Parameters())
	a.memory.Brain, a.memory.Album, a.memory.SetAside = next.Brain, next.Album, setAside
}

// finishSwap waits for a swap that is under way when the robot stops.
func (r *Robot) finishSwap() {
	for r.swap != nil {
		finish := <-r.finished
		finish()
	}
}
