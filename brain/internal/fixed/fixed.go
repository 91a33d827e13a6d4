// Package fixed is the paper's kind of Y: several areas with fields of
// different sizes, in which each neuron sits at one place.
//
// Each area has the paper's three levels. The ascending one matches X
// (ascending.go), the descending one matches Z (descending.go), and the paired
// one blends the two and picks the neurons that fire (paired.go).
package fixed

import (
	"wwn/brain/internal/dn"
	"wwn/brain/internal/vec"
	"wwn/scene"
)

// Y is all the areas. It is not safe for concurrent use.
type Y struct {
	settings Settings
	areas    []*area
	fovea    fovea
	square   scene.Box // what X covers of the frame
	x        picture
	taught   picture // X at the last lesson: the weights of every initial-state neuron
	given    firing  // the Z of the latest response
	votes    []dn.Vote
	motors   dn.Motors
	trace    trace
	track    track
}

// area is a square of places, with a stack of neurons at each.
type area struct {
	*Settings
	field, across int // side of a receptive field, and places along a side
	size          int // values in a patch, padded to whole vectors

	neurons []neuron // place by place; at each, those in the learning state come first
	learned []int    // how many those are, for each place
	rested  int      // lessons since the last recruit

	// What the neurons' means come to, laid out for matching.
	ascending []float32 // each neuron's mean at unit length, one after the other
	levels    levels

	// Scratch memory.
	pre, patch []float32
	winners    []dn.Firing
	strips     [2]strip
}

// neuron is a Y neuron with its Hebbian means.
type neuron struct {
	dn.Neuron
	Mean  dn.Weights `cbor:"mean"` // of its patches, each at zero mean and unit length
	LM    dn.Weights `cbor:"lm"`
	SM    dn.Weights `cbor:"sm"`
	Joint dn.Weights `cbor:"joint,omitempty"` // see joint.go

	frozen bool // a snapshot shares its means
}

// New returns a Y whose neurons are all in the initial state.
func New(s Settings) (*Y, error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	y := &Y{settings: s, x: newPicture(s.Side), taught: newPicture(s.Side)}
	for _, field := range s.Fields {
		a := &area{Settings: &y.settings, field: field, across: s.Side - field + 1, size: vec.Padded(channels * field * field)}
		n := a.across * a.across * s.Depth
		a.neurons, a.learned, a.ascending = make([]neuron, n), make([]int, a.across*a.across), make([]float32, n*a.size)
		a.pre, a.patch, a.rested = make([]float32, n), make([]float32, a.size), s.Pacing
		a.levels = newLevels(n, s.places()*s.places(), s.scales())
		y.areas = append(y.areas, a)
	}
	return y, nil
}

// Neurons returns how many neurons are in the learning state, and how many there are.
func (y *Y) Neurons(int) (learned, all int) {
	for _, a := range y.areas {
		for _, n := range a.learned {
			learned += n
		}
		all += len(a.neurons)
	}
	return learned, all
}

// Respond returns the neurons that fire for the given inputs, and lets them learn if Z is a lesson.
// The votes are valid until the next call.
func (y *Y) Respond(x dn.X, z dn.Z, alpha float32) dn.Y {
	s := &y.settings
	y.square = s.Square(x.Frame)
	y.fovea.look(y.x.rgb, s.Side, x.Frame, y.square)
	y.x.integrate()
	for _, a := range y.areas {
		a.ascend(&y.x)
	}
	out := y.fire(s.firingOf(x.Frame, z, alpha))
	if z.Teach && !y.given.lesson && z.LM == dn.Emergent {
		// Only TM is imposed, so the lesson is at the place and scale that Y has just found.
		if tm, box, _ := y.motors.Respond(out); tm == z.Type {
			z.LM, z.SM, z.Box = dn.Imposed, dn.Imposed, box
			out = y.fire(s.firingOf(x.Frame, z, alpha))
		}
	}
	if y.given.lesson {
		if out.Taught = y.square; z.LM == dn.Imposed {
			out.Taught = z.Box
		}
		y.x, y.taught, y.track.usualKnown = y.taught, y.x, false
	}
	return out
}

// fire runs the paired level of each area, which learns if Z is a lesson.
func (y *Y) fire(given firing) dn.Y {
	out := dn.Y{Layout: y}
	y.given, y.votes = given, y.votes[:0]
	for _, a := range y.areas {
		a.pair(&y.given)
		if given.lesson {
			out.Recruited = a.learn(&y.x, &y.taught, &y.given) || out.Recruited
		}
		y.votes = a.vote(y.votes)
	}
	if out.Votes = y.votes; y.settings.TypeTrace && !given.lesson {
		out.Favoured = y.trace.update(y.votes, given.alpha == 0 || given.z.TM != dn.Emergent)
	}
	return out
}
