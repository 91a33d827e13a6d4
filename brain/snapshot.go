package brain

import (
	"errors"
	"fmt"
	"slices"

	"wwn/brain/internal/dn"
	"wwn/brain/internal/fixed"
	"wwn/brain/internal/shared"
)

// memory is all that a brain keeps from one life to the next.
type memory struct {
	Kind   Kind
	Labels []string
	Retina int // The version of the retina that its weights belong to.
	Shared *shared.Memory
	Fixed  *fixed.Memory
}

// Snapshot is a read-only copy of what a brain has learned. It is quick to
// take, and another goroutine may encode it while the brain goes on.
type Snapshot struct{ memory memory }

// Snapshot returns the brain's memory as it is now.
func (b *Brain) Snapshot() Snapshot {
	m := memory{Kind: b.kind, Labels: b.Labels(), Retina: b.retina}
	switch y := b.y.(type) {
	case *shared.Y:
		m.Shared = y.Remember()
	case *fixed.Y:
		m.Fixed = y.Remember()
	}
	return Snapshot{m}
}

// Load returns a brain that has learned what the snapshot holds, and attends to nothing yet.
func (s Snapshot) Load(t Parameters) (*Brain, error) {
	b := newBrain(Shared, t, shared.New())
	if err := b.Restore(s, ""); err != nil {
		return nil, err
	}
	return b, nil
}

// Restore makes what the brain has learned that of a snapshot. An error leaves the brain as it was.
// Attention stays on the attended thing if the snapshot knows that by the given name, and otherwise lets go.
func (b *Brain) Restore(s Snapshot, attended string) (err error) {
	m := s.memory
	if err := m.checkLabels(); err != nil {
		return err
	}
	labels := append([]string{""}, m.Labels...)
	tm := max(slices.Index(labels, attended), dn.None)
	var y area
	switch {
	case m.Kind == Shared && m.Shared != nil:
		same, isShared := b.y.(*shared.Y)
		if !isShared {
			same = shared.New()
		}
		y, err = same, same.Restore(m.Shared, len(labels), tm)
	case m.Kind == Fixed && m.Fixed != nil:
		y, err = fixed.Restore(m.Fixed, len(labels))
	default:
		err = noY(m.Kind)
	}
	if err != nil {
		return err
	}
	expected := b.live.emergent
	b.kind, b.labels, b.y, b.retina = m.Kind, labels, y, m.Retina
	b.live = activity{percept: Percept{Frame: -1}}
	if tm != dn.None && expected.TM == dn.Emergent {
		expected.Type = tm
		b.live.emergent, b.live.z = expected, expected
	}
	return nil
}

func noY(kind Kind) error { return fmt.Errorf("it has no Y of the kind %q", kind) }

func (m memory) checkLabels() error {
	distinct := slices.Compact(slices.Sorted(slices.Values(m.Labels)))
	if len(m.Labels) > MostLabels || slices.Contains(m.Labels, "") || len(distinct) != len(m.Labels) {
		return errors.New("its names are empty, repeated or too many")
	}
	return nil
}

// Labels returns the names that the snapshot holds.
func (s Snapshot) Labels() []string { return slices.Clone(s.memory.Labels) }

func (s Snapshot) find(label string) (int, error) {
	if i := slices.Index(s.memory.Labels, label); i >= 0 {
		return i, nil
	}
	return 0, fmt.Errorf("%q has not been taught", label)
}

// Without returns the snapshot with a name taken out of TM. The Y neurons that drove it return to the initial state.
func (s Snapshot) Without(label string) (Snapshot, error) {
	i, err := s.find(label)
	if err != nil {
		return s, err
	}
	m := &s.memory
	m.Labels = slices.Delete(s.Labels(), i, i+1)
	if m.Kind == Fixed {
		m.Fixed = m.Fixed.Without(i + 1)
	} else {
		m.Shared = m.Shared.Without(i + 1)
	}
	return s, nil
}

// Keeping returns the snapshot without any name that is not among those given.
func (s Snapshot) Keeping(labels []string) Snapshot {
	for _, label := range s.Labels() {
		if !slices.Contains(labels, label) {
			s, _ = s.Without(label) // It is one of its own names, so it is found.
		}
	}
	return s
}

// Relabelled returns the snapshot with each name changed as a function says. The new names must all differ.
func (s Snapshot) Relabelled(newName func(string) string) Snapshot {
	s.memory.Labels = s.Labels()
	for i, label := range s.memory.Labels {
		s.memory.Labels[i] = newName(label)
	}
	return s
}

// Renamed returns the snapshot with a TM neuron under another name.
func (s Snapshot) Renamed(label, to string) (Snapshot, error) {
	i, err := s.find(label)
	if err != nil {
		return s, err
	}
	if to == "" || slices.Contains(s.memory.Labels, to) {
		return s, fmt.Errorf("the name %q is taken", to)
	}
	s.memory.Labels = slices.Replace(s.Labels(), i, i+1, to)
	return s, nil
}

// Portrait is a picture of bottom-up weights.
type Portrait = dn.Portrait

// Portraits returns a picture for each area of a fixed brain, or for the 96 newest named neurons of a shared one.
func (s Snapshot) Portraits() []Portrait {
	const most = 96
	if s.memory.Kind == Fixed {
		return s.memory.Fixed.Portraits()
	}
	return s.memory.Shared.Portraits(s.memory.Labels, most)
}
