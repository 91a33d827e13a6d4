package brain

import (
	"cmp"
	"errors"
	"io"
	"slices"

	"wwn/brain/internal/fixed"
	"wwn/brain/internal/shared"
	"wwn/internal/cborstream"
)

// WriteTo implements [io.WriterTo]. It writes the snapshot in CBOR, one neuron at a time.
func (s Snapshot) WriteTo(out io.Writer) (int64, error) {
	w := cborstream.NewWriter(out)
	m := s.memory
	m.beginY(w)
	if m.Kind == Fixed {
		w.Map(2)
		w.Encode("settings", m.Fixed.Settings, "areas")
		w.Array(len(m.Fixed.Areas))
		for _, area := range m.Fixed.Areas {
			cborstream.EncodeAll(w, area)
		}
	} else {
		w.Map(1)
		w.Encode("neurons")
		cborstream.EncodeAll(w, m.Shared.Neurons)
	}
	return w.Result()
}

// beginY writes all that comes before Y, whose key is the name of its kind.
func (m memory) beginY(w *cborstream.Writer) {
	w.Map(4)
	w.Encode("kind", m.Kind, "labels", m.Labels, "retina", m.RetinaVersion, m.Kind)
}

// Saved is a snapshot as it lies in a file, with only its kind and names read so far.
type Saved struct {
	head memory
	y    cborstream.Item
}

// Open reads the kind and names of what [Snapshot.WriteTo] has written.
func Open(encoded *io.SectionReader) (s Saved, err error) {
	fields, err := cborstream.Fields(encoded)
	if err != nil {
		return s, err
	}
	err = errors.Join(
		cborstream.Decode(fields["kind"], &s.head.Kind),
		cborstream.Decode(fields["labels"], &s.head.Labels),
		cborstream.Decode(fields["retina"], &s.head.RetinaVersion),
	)
	if err != nil {
		return s, err
	}
	if s.head.Kind == Fixed && s.head.RetinaVersion == unknownRetina {
		s.head.RetinaVersion = foveaVersion
	}
	if s.head.RetinaVersion < unknownRetina {
		return s, errors.New("its retina has no such version")
	}
	s.y = fields[string(s.head.Kind)]
	if s.y == nil || s.head.Kind != Shared && s.head.Kind != Fixed {
		return s, errNoWeights(s.head.Kind)
	}
	if s.head.RetinaVersion > retinaVersions[s.head.Kind] {
		return s, ErrNewerRetina
	}
	return s, s.head.checkLabels()
}

// Labels returns the names that the snapshot holds.
func (s Saved) Labels() []string { return slices.Clone(s.head.Labels) }

// Read reads the neurons, unless they are outdated. [Snapshot.Load] checks them.
func (s Saved) Read() (Snapshot, error) {
	if s.IsOutdated() {
		s.head.Shared = &shared.Snapshot{}
		return Snapshot{s.head}, nil
	}
	y, err := cborstream.Fields(s.y)
	if err != nil {
		return Snapshot{}, err
	}
	m := s.head
	if m.Kind == Fixed {
		m.Fixed, err = readFixed(y)
	} else {
		m.Shared = &shared.Snapshot{}
		err = cmp.Or(cborstream.DecodeAll(y["neurons"], &m.Shared.Neurons), m.Shared.Number())
	}
	return Snapshot{m}, err
}

func readFixed(y map[string]cborstream.Item) (*fixed.Memory, error) {
	m := &fixed.Memory{}
	areas, err := cborstream.Elements(y["areas"])
	if err != nil {
		return nil, err
	}
	m.Areas = slices.Grow(m.Areas, len(areas))[:len(areas)]
	for i, area := range areas {
		if err := cborstream.DecodeAll(area, &m.Areas[i]); err != nil {
			return nil, err
		}
	}
	if err := cborstream.Decode(y["settings"], &m.Settings); err != nil {
		return nil, err
	}
	if m.Settings.Depth < 1 {
		return nil, errors.New("its areas have no depth")
	}
	return m, nil
}

// Keeping returns what writes the snapshot with only some of its names, as [Snapshot.Keeping] would leave it.
// A shared Y, which can be large, is read as it is written and is never whole in memory.
func (s Saved) Keeping(labels []string) (io.WriterTo, error) {
	if s.head.Kind == Fixed || s.IsOutdated() {
		whole, err := s.Read()
		if err != nil {
			return nil, err
		}
		return whole.Keeping(labels), nil
	}
	y, err := cborstream.Fields(s.y)
	if err != nil {
		return nil, err
	}
	neurons, err := cborstream.Elements(y["neurons"])
	if err != nil {
		return nil, err
	}
	// edit returns the memory that is left of a brain with one of the neurons, or with none if that is nil.
	edit := func(neuron cborstream.Item) (memory, error) {
		m := s.head
		m.Shared = &shared.Snapshot{}
		if neuron != nil {
			saved := &shared.SavedNeuron{}
			if err := cborstream.Decode(neuron, saved); err != nil {
				return m, err
			}
			m.Shared.Neurons = append(m.Shared.Neurons, saved)
		}
		return Snapshot{m}.Keeping(labels).memory, nil
	}
	neurons = slices.DeleteFunc(neurons, func(neuron cborstream.Item) bool {
		left, err := edit(neuron)
		return err == nil && len(left.Shared.Neurons) == 0
	})
	return cborstream.Document(func(w *cborstream.Writer) {
		head, _ := edit(nil) // Nothing is read, so nothing can fail.
		head.beginY(w)
		w.Map(1)
		w.Encode("neurons")
		w.Array(len(neurons))
		for _, neuron := range neurons {
			left, err := edit(neuron)
			if err != nil {
				w.Fail(err)
				return
			}
			w.Encode(left.Shared.Neurons[0])
		}
	}), nil
}
