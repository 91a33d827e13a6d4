package fixed

import (
	"slices"

	"wwn/brain/internal/dn"
	"wwn/scene"
)

// Inspect returns the response of every learning-state neuron, at the middle of
// its field. It changes nothing that the areas remember or attend to.
func (y *Y) Inspect(f *scene.Frame, z dn.Z, alpha float32, types int) *dn.Attention {
	s := &y.settings
	square, given := s.Square(f), s.firingOf(f, z, alpha)
	alpha, given.alpha = given.alpha, 1 // at which the blend is top-down alone
	out := dn.NewAttention(square, s.Side, s.Side, types)
	y.fovea.look(y.x.rgb, s.Side, f, square)
	y.x.integrate()
	for _, a := range y.areas {
		a.ascend(&y.x)
		a.levels.blend(a.pre, &given)
		for i, match := range a.levels.bottomUp() {
			if n := &a.neurons[i]; n.Learned() {
				col, row := a.corner(i / a.Depth)
				middle := spot{float64(col) + float64(a.field)/2, float64(row) + float64(a.field)/2, 1}
				out.Note(s.boxOf(square, middle), n.Type(), match, a.pre[i], alpha)
			}
		}
	}
	return out
}

// Views returns how many neurons drive each TM neuron.
func (y *Y) Views(types int) []int {
	views := make([]int, types)
	for _, a := range y.areas {
		for i := range a.neurons {
			if n := &a.neurons[i]; n.Learned() {
				views[n.Type()]++
			}
		}
	}
	return views
}

// Without returns the memory with a TM neuron taken out. The neurons that drove it return to the initial state.
func (m *Memory) Without(tm int) *Memory {
	out := &Memory{Settings: m.Settings}
	for _, neurons := range m.Areas {
		neurons = slices.Clone(neurons)
		for place := range slices.Chunk(neurons, m.Settings.Depth) {
			// DeleteFunc closes the gaps and zeroes the rest, which is the initial state.
			for i := range slices.DeleteFunc(place, func(n neuron) bool { return !n.Learned() || n.Type() == tm }) {
				place[i].Forget(tm)
			}
		}
		out.Areas = append(out.Areas, neurons)
	}
	return out
}
