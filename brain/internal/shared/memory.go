package shared

import (
	"slices"

	"wwn/brain/internal/dn"
)

// MostNeurons bounds a brain's memory, at about 50 kB each.
const MostNeurons = 2000

// Memory is the neurons that have left the initial state. It recruits, updates and forgets them, and is all that is saved.
type Memory struct {
	neurons []*neuron
	// all has those and then the rehearsed ones, and kin has the same for each TM neuron.
	all []*neuron
	kin [][]*neuron
	// revision rises whenever those lists are made again, and rehearsedAt is what it was after the last rehearsal.
	revision, rehearsedAt int
	// lastID is the highest id that a neuron has had.
	lastID int
}

// index must follow any change to the neurons, or to their names.
func (m *Memory) index() {
	m.revision++
	m.all = append(m.all[:0], m.neurons...)
	for tm := range m.kin {
		m.kin[tm] = m.kin[tm][:0]
	}
	for _, n := range m.neurons {
		n.name = n.Type()
		for _, r := range n.rehearsed {
			r.Neuron, r.ID, r.name, r.Light = n.Neuron, n.ID, n.name, n.Light
			r.Palette, r.paletteLength, r.shares, r.vividness = n.Palette, n.paletteLength, n.shares, n.vividness
		}
		m.all = append(m.all, n.rehearsed...)
	}
	for _, n := range m.all {
		for len(m.kin) <= n.name {
			m.kin = append(m.kin, nil)
		}
		m.kin[n.name] = append(m.kin[n.name], n)
	}
}

// connected returns the neurons whose strongest TM weight is to tm.
func (m *Memory) connected(tm int) []*neuron {
	if tm < 0 || tm >= len(m.kin) {
		return nil
	}
	return m.kin[tm]
}

// names returns how many TM neurons, other than None, some neuron drives.
func (m *Memory) names() (count int) {
	for tm, kin := range m.kin {
		if tm != dn.None && len(kin) > 0 {
			count++
		}
	}
	return count
}

// count returns how many of tm's neurons have an origin.
func (m *Memory) count(tm int, o origin) (n int) {
	for _, each := range m.connected(tm) {
		if each.origin() == o {
			n++
		}
	}
	return n
}

// views returns how many of tm's neurons are from a teacher.
func (m *Memory) views(tm int) int { return m.count(tm, taught) + m.count(tm, held) }

// leastUseful returns the self-taught neuron among some that has won least, or nil.
func leastUseful(neurons []*neuron) (least *neuron) {
	for _, n := range neurons {
		if n.origin() == selfTaught && (least == nil || n.Use < least.Use) {
			least = n
		}
	}
	return least
}

// hasRoom reports whether a neuron can be recruited, if need be in a self-taught one's place.
func (m *Memory) hasRoom() bool { return len(m.neurons) < MostNeurons || leastUseful(m.neurons) != nil }

// recruit takes a neuron out of the initial state. There must be room, and it must learn before the next index.
func (m *Memory) recruit(aspect float64) *neuron {
	if len(m.neurons) >= MostNeurons {
		m.retire(leastUseful(m.neurons))
	}
	n := newNeuron(aspect)
	m.lastID++
	n.ID, m.neurons = m.lastID, append(m.neurons, n)
	return n
}

// retire returns a neuron to the initial state.
func (m *Memory) retire(n *neuron) {
	m.neurons = slices.DeleteFunc(m.neurons, func(o *neuron) bool { return o == n })
}

// retireAll retires the neurons for which a function is true, and indexes the rest if there were any.
func (m *Memory) retireAll(isSpent func(*neuron) bool) {
	before := len(m.neurons)
	if m.neurons = slices.DeleteFunc(m.neurons, isSpent); len(m.neurons) < before {
		m.index()
	}
}

// Neurons returns how many neurons have left the initial state, and how many could, for a TM of the given size.
func (m *Memory) Neurons(types int) (learned, all int) {
	return len(m.neurons), min(mostViews(dn.None)+(types-1)*(mostViews(dn.None+1)+mostSelfTaught), MostNeurons)
}

// Views counts the saved neurons that drive each TM neuron.
func (m *Memory) Views(types int) []dn.Views {
	counts := make([]dn.Views, types)
	for _, n := range m.neurons {
		if n.isGuess() {
			continue
		}
		count := &counts[n.name]
		count.Newest = max(count.Newest, n.ID)
		if n.SelfTaught {
			count.SelfTaught++
		} else {
			count.FromTeacher++
		}
	}
	return counts
}
