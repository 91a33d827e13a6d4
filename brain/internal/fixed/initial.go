package fixed

import (
	"wwn/brain/internal/dn"
	"wwn/brain/internal/vec"
)

// recruit moves the best initial-state neuron into the learning state, if any
// matches well enough (section III-D), and returns its index.
//
// Such a neuron learns at a rate of 100%, so its weights are its patch at the
// last lesson. It matches only where the picture has held still: on an object
// that is shown twice while its background changes.
func (a *area) recruit(x, last *picture) (index int, ok bool) {
	best, at := a.RecruitAbove, -1
	now, then, n := &a.strips[0], &a.strips[1], channels*a.field*a.field
	for col := range a.across {
		now.moveTo(x, col, a.field)
		then.moveTo(last, col, a.field)
		for row := range a.across {
			place := a.placeAt(col, row)
			if a.learned[place] == a.Depth || !a.released(place) {
				continue
			}
			copy(a.patch, then.patch(row, n))
			product := vec.Dot(a.patch, now.patch(row, a.size)) - now.means[row]*then.means[row]*float32(n)
			if match := product * now.gains[row] * then.gains[row]; match > best {
				best, at = match, place
			}
		}
	}
	if at < 0 {
		return 0, false
	}
	index = at*a.Depth + a.learned[at]
	a.learned[at]++
	a.levels.bottomUp()[index] = best
	a.neurons[index] = a.blank()
	return index, true
}

// blank returns a neuron with room for its means.
func (a *area) blank() neuron {
	n := neuron{Mean: make(dn.Weights, a.size), LM: make(dn.Weights, a.places()*a.places()), SM: make(dn.Weights, a.scales())}
	if a.JointMotors {
		n.Joint = make(dn.Weights, jointSize)
	}
	return n
}
