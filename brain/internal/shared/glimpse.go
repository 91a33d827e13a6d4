package shared

import (
	"cmp"
	"math"
	"slices"

	"wwn/brain/internal/dn"
	"wwn/brain/internal/retina"
)

const (
	glimpsesKept  = 72   // gist peaks whose colour is checked
	glimpsesTried = 4    // of those, how many get a close look
	glimpseAbove  = 0.2  // gist match worth keeping
	hopeless      = 0.22 // match of its shape, under which a close look ends early
	promising     = -4   // odds from which it may try sizes twice
	faintest      = 0.3  // energy of a cell, under which a patch's match is underrated
)

// glimpse is a peak of a neuron's gist.
type glimpse struct {
	at    column
	by    *neuron
	match float32
}

// repeats reports whether a close look at o would find what g saw.
func (g glimpse) repeats(o glimpse) bool {
	return g.by.name == o.by.name && o.at.distance(g.at) < 2 && math.Abs(math.Log(g.at.cell/o.at.cell)) < 1.5*math.Log(searchStep)
}

// bar returns the match that a glimpse needs in order to be kept.
func (y *Y) bar() float32 {
	if len(y.glimpses) == glimpsesKept {
		return y.glimpses[glimpsesKept-1].match
	}
	return glimpseAbove
}

// notice adds a glimpse to the best so far, which are in falling order and hold each place once.
func (y *Y) notice(g glimpse) {
	if g.match -= g.by.handicap(); g.match <= y.bar() || (y.z.LM == dn.Imposed || y.z.SM == dn.Imposed) && y.topDown(g.by, g.at) < 0 {
		return
	}
	out := slices.IndexFunc(y.glimpses, func(o glimpse) bool { return o.at.cell == g.at.cell && g.repeats(o) })
	switch {
	case out >= 0 && y.glimpses[out].match >= g.match:
		return
	case out < 0 && len(y.glimpses) < glimpsesKept:
		y.glimpses = append(y.glimpses, g)
		fallthrough
	case out < 0:
		out = len(y.glimpses) - 1
	}
	for ; out > 0 && y.glimpses[out-1].match < g.match; out-- {
		y.glimpses[out] = y.glimpses[out-1]
	}
	y.glimpses[out] = g
}

// likeliest returns the few glimpses that deserve a close look, once their colour has been checked.
func (y *Y) likeliest(most int) []glimpse {
	for i := range y.glimpses {
		g := &y.glimpses[i]
		y.retina.Palette(&y.palette, y.frame, g.at.box(y.frame, g.by.Aspect), retina.CoarseSamples)
		g.match *= g.by.colour(&y.palette)
	}
	y.work += len(y.glimpses) * paletteWork
	slices.SortStableFunc(y.glimpses, func(a, b glimpse) int { return cmp.Compare(b.match, a.match) })
	tried := y.glimpses[:0]
	for _, g := range y.glimpses {
		if len(tried) < most && g.match >= glimpseAbove && !slices.ContainsFunc(tried, g.repeats) {
			tried = append(tried, g)
		}
	}
	return tried
}

// examine takes a close look at a glimpse.
func (y *Y) examine(g glimpse) claim { return y.inspect(g.at, 1, g.by, searchStep) }

// inspect finds the best place within some cells of a column, and the best size within a step, for a neuron's name.
func (y *Y) inspect(near column, reach int, finder *neuron, step float64) claim {
	kin := y.connected(finder.name)
	y.active = append(y.active[:0], finder)
	s := y.look(near, reach, reach, fine, kin, y.active)
	response := y.respond(s, y.active, nil)
	best := dn.Best(response)
	at, height := s.peak(response, best)
	if height < hopeless || len(kin) == 0 {
		return claim{}
	}
	y.active = y.fittest(y.active, s, s.centres[best], kin)
	settled := y.settle(at, step, y.active, nil)
	c := y.compete(settled, y.active[0], nil)
	if c.odds >= promising && math.Abs(math.Log(settled.cell/at.cell)) > 0.7*sizeGain*math.Log(step) { // the best size may be further still
		c = y.compete(y.settle(settled, step, y.active, nil), y.active[0], nil)
	}
	return c
}
