package store

import (
	"fmt"
	"slices"

	"wwn/brain"
)

// wake returns a memory that holds what the snapshot does.
func (s Snapshot) wake(t brain.Temper) (Memory, error) {
	b, err := s.network.Wake(t)
	return Memory{Brain: b, Album: Album{pages: slices.Clone(s.album.pages)}, previous: s.previous}, err
}

// Become makes the memory what a snapshot holds. The brain keeps its temper.
func (m *Memory) Become(s Snapshot) error {
	woken, err := s.wake(m.Brain.Temper())
	if err == nil {
		*m = woken
	}
	return err
}

// Previous returns the brain that was set aside when this one took its place, if any.
func (m *Memory) Previous() *Snapshot { return m.previous }

// After returns the snapshot with another set aside in it, in place of any that was.
func (s Snapshot) After(previous Snapshot) Snapshot {
	previous.previous = nil
	s.previous = &previous
	return s
}

// Without returns the snapshot with a name gone: its neurons and its photos, and those of the brain set aside.
func (s Snapshot) Without(label string) (_ Snapshot, err error) {
	s.album.pages = slices.DeleteFunc(slices.Clone(s.album.pages), func(p page) bool { return p.Label == label })
	s.network, err = s.network.Without(label)
	if s.previous != nil {
		if previous, unknown := s.previous.Without(label); unknown == nil { // it is enough that either knows it
			s.previous, err = &previous, nil
		}
	}
	return s, err
}

// Renamed returns the snapshot with a name changed, also in the brain set
// aside, so that forgetting the new name reaches the same thing there.
func (s Snapshot) Renamed(label, to string) (_ Snapshot, err error) {
	if s.network, err = s.network.Renamed(label, to); err != nil {
		return s, err
	}
	if s.previous != nil {
		if previous, err := s.previous.Renamed(label, to); err == nil {
			s.previous = &previous
		} else if slices.Contains(s.previous.network.Labels(), label) {
			return s, fmt.Errorf("the brain that was set aside has both %q and %q: choose another name", label, to)
		}
	}
	s.album.pages = slices.Clone(s.album.pages)
	for i := range s.album.pages {
		if p := &s.album.pages[i]; p.Label == label {
			p.Label = to
		}
	}
	return s, nil
}

// Labels returns the names in the network, and then the label of each photo.
func (s Snapshot) Labels() []string {
	labels := s.network.Labels()
	for _, p := range s.album.pages {
		labels = append(labels, p.Label)
	}
	return labels
}

// Portraits returns pictures of the network's weights.
func (s Snapshot) Portraits() []brain.Portrait { return s.network.Portraits() }
