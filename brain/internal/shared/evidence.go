package shared

import (
	"math"

	"wwn/brain/internal/vec"
)

// A cosine alone says little: a plain view matches much that it is not, and a stranger may match one strong edge.
// These are the measures that tell a thing from a stranger, once a neuron has won a column.
const (
	shapeMatch = iota
	// coreMatch is that of the field's middle, which has no background in it.
	coreMatch
	// coreColours is how far the middle's colours lie where they should.
	coreColours
	// colourLoss is the part of the shape's match that the palette does not bear out.
	colourLoss
	// secondMatch is that of the next best view of the same name.
	secondMatch
	// clutter is what the neuron has answered to its backgrounds.
	clutter
	// plainness is the log ratio by which the patch has fewer edges than the view.
	plainness
	// smallness is the log ratio by which it is smaller than it has been taught.
	smallness
	// novelty is 1 over the root of the name's lessons. Few views match few strangers, and the thing itself less well.
	novelty
	// secondHand is 1 for a view that no teacher gave.
	secondHand
	// always is 1.
	always
	// Measures is how many there are.
	Measures
)

// Evidence has a value for each measure.
type Evidence [Measures]float32

const (
	// secondBehind is the most that the second view counts as lagging the first, so that one lesson is enough.
	secondBehind = 0.12
	// mostPlainness bounds that measure, since blur and dim light also take edges away.
	mostPlainness = 0.4
)

func (e *Evidence) logOdds() (sum float32) {
	for i, weight := range evidenceWeights {
		sum += weight * e[i]
	}
	return sum
}

// weigh sets the odds of a detection, whose winner is the given one of all neurons. They must just have competed.
func (d *Detector) weigh(found *Detection, winner int) {
	found.Evidence = d.evidence(winner)
	found.LogOdds = found.Evidence.logOdds()
	found.taughtOdds = found.LogOdds
	if found.winner.origin() != selfTaught {
		return
	}
	best := -1
	for i, n := range d.memory.all {
		if n.name == found.Type && n.origin() != selfTaught && (best < 0 || d.matches[i] > d.matches[best]) {
			best = i
		}
	}
	found.taughtOdds = -mostOdds
	if best >= 0 {
		evidence := d.evidence(best)
		found.taughtOdds = evidence.logOdds()
	}
	found.LogOdds = max(found.LogOdds, found.taughtOdds)
}

// evidence measures how the middle column of the feature map bears out the i-th of all neurons.
func (d *Detector) evidence(i int) (e Evidence) {
	n, m := d.memory.all[i], &d.features
	shape := d.matcher.matchAt(&n.Shape, m.view, m.centre())
	patchEnergy := d.matcher.energy[0]
	second, smallest, lessons := d.matches[i]-secondBehind, n.Smallest, 0
	for j, other := range d.memory.all {
		if other.name != n.name || other.origin() == selfTaught {
			continue
		}
		if other.origin() == taught {
			lessons += other.Age
		}
		if j != i {
			second, smallest = max(second, d.matches[j]), min(smallest, other.Smallest)
		}
	}
	e[shapeMatch] = shape
	e[coreMatch], e[coreColours] = n.Shape.matchCore(m.view, m.centre())
	e[coreColours] *= n.vividness // The colours that the retina sees in a grey thing are only its contrast with the wall.
	e[colourLoss] = max(shape-n.handicap(), 0) * (1 - n.colour(&d.palette)*n.Weight(n.name))
	e[secondMatch] = second
	e[clutter] = n.Clutter
	e[plainness] = vec.Clamp(float32(math.Log(float64((n.Energy+1)/(patchEnergy+1)))), 0, mostPlainness)
	e[smallness] = float32(max(math.Log(smallest/m.middle.size(d.frame)), 0))
	e[novelty] = 1 / vec.Sqrt(float32(max(lessons, 1)))
	if n.origin() != taught {
		e[secondHand] = 1
	}
	e[always] = 1
	return e
}
