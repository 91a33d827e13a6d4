package shared

import (
	"wwn/brain/internal/dn"
	"wwn/brain/internal/retina"
	"wwn/scene"
)

const (
	// novelBelow is the match under which a taught view recruits a neuron, and knownAbove that from which a neuron would claim it.
	novelBelow = 0.65
	knownAbove = 0.43
	// aspectSpread is the standard deviation of a neuron's agreement with a taught box's log aspect.
	aspectSpread = 0.5
	// correctionRate is just too low for one correction to change a neuron's name outright.
	correctionRate = 0.48
	// usualViews is the number of neurons after which a name recruits only for a view that it
	// would not find at all. Each costs time in every tick.
	usualViews = 12

	// A neuron learns its background in one lesson of every backgroundEvery, since that changes slowly and costs far more
	// than the view. It is learned within backgroundReach cells.
	backgroundEvery = 4
	backgroundReach = 20
)

// mostViews returns how many neurons a TM neuron may recruit. None stands for many different things.
func mostViews(tm int) int {
	if tm == dn.None {
		return 16 * usualViews
	}
	return 3 * usualViews
}

// learnView has the neuron that wins a taught box learn it, and returns that neuron. Imposed LM and SM rule out every other column.
// followedAs is the TM neuron under which the box is being followed, if it is.
// It returns nil if none of the name's neurons would fire, and there is no room for another.
func (m *Memory) learnView(d *Detector, box scene.Box, tm int, followedAs int) *neuron {
	at, aspect := columnOf(d.frame, box)
	d.lookForAll(at)
	matches := d.bottomUp(aspect, tm)
	views := m.count(tm, taught)
	// An initial-state neuron has no weights to contradict Z, and brings a match of its own.
	initial := float32(novelBelow)
	if views >= usualViews && tm != dn.None {
		initial = knownAbove
	}
	d.pre = d.pre[:0]
	for i, n := range m.all {
		match := matches[i] * n.Weight(n.name)
		pre := float32(veto)
		if n.name == tm && n.origin() == taught {
			pre = dn.Blend(d.alpha, match*gaussian((n.Aspect-aspect)/aspectSpread), dn.TopDown(n.Weight(tm), 1, 1))
		}
		d.pre = append(d.pre, pre)
		if n.name != tm && m.correct(n, matches[i], tm, n.name == followedAs) {
			initial = max(initial, match) // Only a better match than the mistaken one may keep the view.
		}
	}
	hasRoom := views < mostViews(tm) && m.hasRoom()
	if hasRoom {
		d.pre = append(d.pre, dn.Blend(d.alpha, initial, 1))
	}
	d.winners = dn.TopK(d.winners, d.pre, 1)
	var winner *neuron
	switch i := d.winners[0].Index; {
	case i == len(m.all):
		winner = m.recruit(aspect)
	case hasRoom || views > 0 && matches[i] >= knownAbove:
		winner = m.all[i]
	default:
		m.index() // Some may have been corrected.
		return nil
	}
	m.update(d, winner, box, tm)
	return winner
}

// correct deals with a neuron of another name that has a match with a view of tm, and reports whether its TM weights were weakened.
// isFollowed says that the view was being followed under that neuron's name.
func (m *Memory) correct(n *neuron, match float32, tm int, isFollowed bool) bool {
	isKnown := match > knownAbove
	switch {
	case n.origin() == selfTaught && (isKnown || isFollowed):
		m.retire(n)
	case n.origin() == taught && (match > novelBelow || isKnown && isFollowed):
		n.copyOnWrite()
		n.Correct(tm, correctionRate)
		return true
	}
	return false
}

// learnNew recruits a neuron for a box. There must be room.
func (m *Memory) learnNew(d *Detector, box scene.Box, tm int) *neuron {
	_, aspect := columnOf(d.frame, box)
	n := m.recruit(aspect)
	m.update(d, n, box, tm)
	return n
}

// update gives a neuron its Hebbian update for a box.
func (m *Memory) update(d *Detector, n *neuron, box scene.Box, tm int) {
	at, aspect := columnOf(d.frame, box)
	n.copyOnWrite()
	rate := n.Fire(tm, 1)
	d.retina.Palette(&d.palette, d.frame, box, retina.FineSamples)
	dn.Hebb(n.Palette, d.palette[:], rate, 1)
	n.derivePalette()
	n.Aspect += float64(rate) * (aspect - n.Aspect)
	n.Smallest = min(n.Smallest, at.size(d.frame))
	n.Largest = max(n.Largest, at.size(d.frame))

	coarse := d.look(at.grown(coarseGrain), 0, 0, oneCell.with(&n.Coarse))
	n.Coarse.learn(n.Coarse.Mean, coarse.view, coarse.centre(), rate)
	n.Coarse.derive()

	reach := 0
	if n.Age%backgroundEvery == 1 {
		reach = backgroundReach
	}
	if tm == dn.None { // One lesson may make several of these, and they are never sought.
		reach = min(reach, objectSide)
	}
	fine := d.look(at, reach, reach, oneCell.with(&n.Shape))
	energy := n.Shape.learn(n.Shape.Mean, fine.view, fine.centre(), rate)
	n.Energy += rate * (energy - n.Energy)
	n.Shape.derive()
	if reach > 0 {
		n.learnBackground(d, fine)
	}
	m.index()
}

// learnBackground has a neuron learn the patch beside the middle of a map that excites it most.
func (n *neuron) learnBackground(d *Detector, around *featureMap) {
	f, rate := &n.Shape, dn.Rate(1+(n.Age-1)/backgroundEvery)
	response := d.respond(around, []*neuron{n}, nil, 0)
	var highest float32
	if best := around.bestBeside(response, len(response)/2, f); best >= 0 {
		highest = response[best]
		f.learn(f.Background, around.view, around.centres[best], rate)
		f.derive()
	}
	n.Clutter += rate * (highest - n.Clutter)
}
