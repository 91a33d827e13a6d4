package brain

import (
	"errors"
	"fmt"
	"slices"

	"github.com/fxamacker/cbor/v2"

	"wwn/brain/internal/dn"
	"wwn/brain/internal/fixed"
	"wwn/brain/internal/shared"
)

// memory is all that a brain keeps from one life to the next.
type memory struct {
	Kind   Kind           `cbor:"kind"`
	Labels []string       `cbor:"labels"`
	Shared *shared.Memory `cbor:"shared,omitempty"`
	Fixed  *fixed.Memory  `cbor:"fixed,omitempty"`
}

// Snapshot is a read-only copy of what a brain has learned. It is quick to
// take, and another goroutine may encode it while the brain goes on.
type Snapshot struct{ memory memory }

// Snapshot returns the brain's memory as it is now.
func (b *Brain) Snapshot() Snapshot {
	m := memory{Kind: b.kind, Labels: b.Labels()}
	switch y := b.y.(type) {
	case *shared.Y:
		m.Shared = y.Remember()
	case *fixed.Y:
		m.Fixed = y.Remember()
	}
	return Snapshot{m}
}

// MarshalBinary implements [encoding.BinaryMarshaler].
func (s Snapshot) MarshalBinary() ([]byte, error) { return cbor.Marshal(s.memory) }

// UnmarshalBinary implements [encoding.BinaryUnmarshaler]. [Snapshot.Wake] checks what it has read.
func (s *Snapshot) UnmarshalBinary(data []byte) error { return cbor.Unmarshal(data, &s.memory) }

// Wake returns a brain that has learned what the snapshot holds, and attends to nothing yet.
func (s Snapshot) Wake(t Temper) (*Brain, error) {
	m := s.memory
	if len(m.Labels) > MostLabels || slices.Contains(m.Labels, "") || len(slices.Compact(slices.Sorted(slices.Values(m.Labels)))) != len(m.Labels) {
		return nil, errors.New("its names are empty, repeated or too many")
	}
	var y area
	err := fmt.Errorf("it has no Y of the kind %q", m.Kind)
	switch {
	case m.Kind == Shared && m.Shared != nil:
		y, err = shared.Restore(m.Shared, len(m.Labels)+1)
	case m.Kind == Fixed && m.Fixed != nil:
		y, err = fixed.Restore(m.Fixed, len(m.Labels)+1)
	}
	if err != nil {
		return nil, err
	}
	return newBrain(m.Kind, t, m.Labels, y), nil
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

// Portraits returns a picture for each area of a fixed brain, or for each named neuron of a shared one.
func (s Snapshot) Portraits() []Portrait {
	if s.memory.Kind == Fixed {
		return s.memory.Fixed.Portraits()
	}
	return s.memory.Shared.Portraits(s.memory.Labels)
}
