package brain

import (
	"errors"
	"fmt"
	"slices"

	"github.com/fxamacker/cbor/v2"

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
func (s Snapshot) Wake(alpha float64) (*Brain, error) {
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
	return newBrain(m.Kind, alpha, m.Labels, y), nil
}

// Portrait is a picture of one area of a fixed brain.
type Portrait = fixed.Portrait

// Portraits returns a fixed brain's bottom-up weights, as one picture for each area.
func (s Snapshot) Portraits() []Portrait {
	if s.memory.Fixed == nil {
		return nil
	}
	return s.memory.Fixed.Portraits()
}
