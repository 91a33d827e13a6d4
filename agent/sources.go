package agent

import (
	"errors"
	"fmt"

	"wwn/agent/store"
	"wwn/brain"
	"wwn/teacher/protocol"
)

// These are the four verbs that change the brain for another. Each says where the next one comes from, and swap.go does the rest.
// The next brain is loaded with the default parameters, and gets the engine's own when it is taken up.

// upload is a brain file that a call has brought.
type upload struct {
	call     *protocol.Call
	identity uploadIdentity
	contents store.Contents
}

// uploadIdentity tells one upload from another.
type uploadIdentity struct {
	verb        string
	fingerprint store.Fingerprint
}

// uploadMark is an upload that was used, and the revision that it led to.
type uploadMark struct {
	uploadIdentity
	revision int64
}

func (u *upload) isMerge() bool { return u != nil && u.identity.verb == protocol.VerbMerge }

// check reads the file's contents, if it is sound and its names are.
func (u *upload) check() (err error) {
	u.contents, err = store.Check(u.call.Upload)
	if err != nil {
		return notUsed(err)
	}
	for _, label := range u.contents.Labels() {
		if err := protocol.Label(label).Check(); err != nil {
			return notUsed(err)
		}
	}
	return nil
}

// notUsed returns the refusal of an upload, or nil if there is no cause for one.
func notUsed(cause error) error {
	if cause == nil {
		return nil
	}
	return fmt.Errorf("that file was not used: %w", cause)
}

// New implements [protocol.Handler].
func (h handler) New(c *protocol.Call) error {
	settings := h.options.Brain
	return h.beginSwap(c, source{load: func() (*store.Memory, *store.Teaching, error) {
		next, err := store.Newborn(settings)
		return next, nil, err
	}})
}

// Restore implements [protocol.Handler].
func (h handler) Restore(c *protocol.Call) error {
	aside, err := h.memory.SetAside.Find(c.ID)
	if err != nil {
		return err
	}
	shelf := h.saver.shelf
	return h.beginSwap(c, source{restored: &aside, load: func() (*store.Memory, *store.Teaching, error) {
		next, err := shelf.Load(aside, brain.Defaults().Parameters)
		return next, nil, err
	}})
}

// Replace implements [protocol.Handler].
func (h handler) Replace(c *protocol.Call) error {
	shelf := h.saver.shelf
	return h.beginUpload(c, func(uploaded store.Contents) (*store.Memory, *store.Teaching, error) {
		next, err := uploaded.Load(brain.Defaults().Parameters)
		if err == nil {
			err = shelf.KeepOriginal(uploaded)
		}
		return next, nil, err
	})
}

// Merge implements [protocol.Handler]. It teaches a copy of the present brain, which shares each neuron's weights until that learns.
func (h handler) Merge(c *protocol.Call) error {
	if h.memory.Brain.Parameters().Learning == brain.FromNothing {
		return errors.New("learning is switched off, and merging teaches")
	}
	present := new(h.memory.Snapshot())
	return h.beginUpload(c, func(uploaded store.Contents) (*store.Memory, *store.Teaching, error) {
		next, err := present.Load(brain.Defaults().Parameters)
		present = nil // A neuron that learns can now give its old weights back.
		if err != nil {
			return nil, nil, err
		}
		teaching, err := next.Merging(uploaded)
		return next, teaching, err
	})
}

// beginUpload starts a swap for what a function makes of a call's file. The same file twice in a row is used once.
func (e *Engine) beginUpload(c *protocol.Call, load func(store.Contents) (*store.Memory, *store.Teaching, error)) error {
	if c.Upload == nil {
		return fmt.Errorf("%s needs a call with an Upload", c.Verb)
	}
	fingerprint, err := store.FingerprintOf(c.Upload)
	if err != nil {
		return notUsed(err)
	}
	u := &upload{call: c, identity: uploadIdentity{c.Verb, fingerprint}}
	if e.saver.lastUpload == (uploadMark{u.identity, e.counts.revision}) {
		return nil
	}
	return e.beginSwap(c, source{upload: u, check: u.check, load: func() (*store.Memory, *store.Teaching, error) {
		next, teaching, err := load(u.contents)
		return next, teaching, notUsed(err)
	}})
}
