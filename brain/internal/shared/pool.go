package shared

import (
	"slices"

	"wwn/brain/internal/dn"
)

// mostNeurons bounds a brain's memory, at about 50 kB each.
const mostNeurons = 2000

// pool is the neurons that have left the initial state.
type pool struct {
	neurons []*neuron
	// all is those and then the rehearsed ones, and kin the same for each TM neuron. index makes them.
	all         []*neuron
	kin         [][]*neuron
	unrehearsed bool // the rehearsed ones may be out of date
}

// index must follow any change to the neurons, or to their names.
func (p *pool) index() {
	p.all, p.unrehearsed = append(p.all[:0], p.neurons...), true
	for tm := range p.kin {
		p.kin[tm] = p.kin[tm][:0]
	}
	for _, n := range p.neurons {
		n.name = n.Type()
		for _, r := range n.rehearsed {
			r.Neuron, r.name, r.Stale = n.Neuron, n.name, n.Stale
			r.Palette, r.paletteLength, r.shares = n.Palette, n.paletteLength, n.shares
		}
		p.all = append(p.all, n.rehearsed...)
	}
	for _, n := range p.all {
		for len(p.kin) <= n.name {
			p.kin = append(p.kin, nil)
		}
		p.kin[n.name] = append(p.kin[n.name], n)
	}
}

// connected returns the neurons whose strongest TM weight is to tm.
func (p *pool) connected(tm int) []*neuron {
	if tm < 0 || tm >= len(p.kin) {
		return nil
	}
	return p.kin[tm]
}

// count returns how many of tm's neurons have an origin.
func (p *pool) count(tm int, o origin) (n int) {
	for _, each := range p.connected(tm) {
		if each.origin() == o {
			n++
		}
	}
	return n
}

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
func (p *pool) hasRoom() bool { return len(p.neurons) < mostNeurons || leastUseful(p.neurons) != nil }

// recruit takes a neuron out of the initial state. There must be room, and it must learn before the next index.
func (p *pool) recruit(aspect float64) *neuron {
	if len(p.neurons) >= mostNeurons {
		p.retire(leastUseful(p.neurons))
	}
	p.neurons = append(p.neurons, newNeuron(aspect))
	return p.neurons[len(p.neurons)-1]
}

// retire returns a neuron to the initial state.
func (p *pool) retire(n *neuron) {
	p.neurons = slices.DeleteFunc(p.neurons, func(o *neuron) bool { return o == n })
}

// Neurons returns how many neurons have left the initial state, and how many could, for a TM of the given size.
func (p *pool) Neurons(types int) (learned, all int) {
	return len(p.neurons), min(mostViews(dn.None)+(types-1)*(mostViews(dn.None+1)+mostSelfTaught), mostNeurons)
}

// Views returns how many taught neurons drive each TM neuron.
func (p *pool) Views(types int) []int {
	views := make([]int, types)
	for tm := range views {
		views[tm] = p.count(tm, taught)
	}
	return views
}
