package shared

import (
	"slices"

	"wwn/brain/internal/dn"
	"wwn/scene"
)

const (
	mostOthers = 8
	// othersEach is how many of them are looked at again in a tick, so that a crowd does not make it late.
	othersEach = 2
	// otherSlack is by how much more than findOdds one is taken up, and by how much less it is kept;
	// sameThing is the overlap from which two claims are of one thing.
	otherSlack, sameThing = 2, 0.4
)

// others is the known things in view, besides the attended one. The first was looked at longest ago.
type others struct {
	claims [mostOthers]claim
	n      int
}

// overlap is the share of the smaller box that the other covers.
func (y *Y) overlap(a, b claim) float64 {
	one, other := a.at.box(y.frame, a.aspect), b.at.box(y.frame, b.aspect)
	return one.Intersect(other).Area() / min(one.Area(), other.Area())
}

func (o *others) drop(gone func(claim) bool) { o.n = len(slices.DeleteFunc(o.claims[:o.n], gone)) }

// follow looks again for those whose turn it is, where the head's turn has left them.
func (o *others) follow(y *Y) {
	if y.z.TM == dn.Imposed || y.z.LM == dn.Imposed {
		o.n = 0
	}
	for i := range o.claims[:o.n] {
		at := &o.claims[i].at
		at.x, at.y = at.x+y.z.Shift.X*float64(y.frame.Width()), at.y+y.z.Shift.Y*float64(y.frame.Height())
	}
	o.drop(func(c claim) bool { return !scene.Whole.Contains(c.at.box(y.frame, 0).Centre()) })
	for range min(o.n, othersEach) {
		was := o.claims[0]
		o.n = len(slices.Delete(o.claims[:o.n], 0, 1))
		if c := y.inspect(was.at, followReach-1, was.voters[0].neuron, followStep); c.tm == was.tm && c.odds >= findOdds-otherSlack {
			o.keep(y, c)
		}
	}
}

// add keeps a column that fires and has not won.
func (o *others) add(y *Y, c claim) {
	if c.held = false; c.fires() && c.odds >= findOdds+otherSlack && y.z.TM != dn.Imposed && y.z.LM != dn.Imposed {
		o.keep(y, c)
	}
}

func (o *others) keep(y *Y, c claim) {
	o.drop(func(old claim) bool { return y.overlap(old, c) > sameThing && old.odds < c.odds })
	if o.n < mostOthers && !slices.ContainsFunc(o.claims[:o.n], func(old claim) bool { return y.overlap(old, c) > sameThing }) {
		o.claims[o.n], o.n = c, o.n+1
	}
}

// yield drops any that is the attended thing itself.
func (o *others) yield(y *Y, winner claim) {
	o.drop(func(c claim) bool { return y.overlap(c, winner) > sameThing })
}

// voteBeside returns a response for each of the others.
func (y *Y) voteBeside() []dn.Y {
	y.beside = y.beside[:0]
	for i, c := range y.others.claims[:y.others.n] {
		y.beside = append(y.beside, y.vote(c, (&grip{odds: c.odds, vouched: c.vouch}).confidence(), &y.ballots[1+i]))
	}
	return y.beside
}
