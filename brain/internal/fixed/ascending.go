package fixed

import "wwn/brain/internal/vec"

// unfit is the match of a neuron that takes no part in a competition.
const unfit = -1

// Places are numbered down each column and then across, which is the order in which weights are read.
func (a *area) placeAt(x, y int) int        { return x*a.across + y }
func (a *area) corner(place int) (x, y int) { return place / a.across, place % a.across }

// dots is a variable so that a benchmark can put a BLAS in its place.
var dots = vec.Dots

// ascend is the ascending level: the cosine of equation 1 between each
// learning-state neuron and its patch. Weights have zero mean and unit length,
// so the patch's own mean drops out of their product.
func (a *area) ascend(p *picture) {
	s, matches, weights, depth := &a.strips[0], a.levels.bottomUp(), a.ascending, a.Depth
	for x := range a.across {
		s.moveTo(p, x, a.field)
		for y, learned := range a.learned[a.placeAt(x, 0):][:a.across] {
			dots(matches[:learned], s.patch(y, a.size), weights, s.gains[y])
			matches, weights = matches[depth:], weights[depth*a.size:]
		}
	}
}

// normalised returns the patch at a place, at zero mean and unit length. It is valid until the next call.
func (a *area) normalised(p *picture, place int) []float32 {
	x, y := a.corner(place)
	line := channels * a.field
	patch := a.patch[:line*a.field]
	var mean float32
	for row := range a.field {
		copy(patch[row*line:][:line], p.rgb[((y+row)*p.side+x)*channels:])
	}
	for _, v := range patch {
		mean += v
	}
	mean /= float32(len(patch))
	for i := range patch {
		patch[i] -= mean
	}
	vec.Mix(patch, patch, 1/vec.Sqrt(vec.Dot(a.patch, a.patch)+flatFloor*float32(len(patch))), 0)
	return a.patch
}

// derive must follow each change of neuron i's means.
func (a *area) derive(i int) {
	n := &a.neurons[i]
	vec.Mix(a.ascending[i*a.size:][:a.size], n.Mean, 0, 1/(vec.Norm(n.Mean)+tiny))
	a.levels.set(i, n)
}

// tiny keeps a quotient finite where there is nothing to divide by.
const tiny = 1e-12
