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
	square := s.Square(f)
	given := s.zInputOf(f, z, alpha)
	alpha = given.alpha
	given.alpha = 1 // At an alpha of 1, blend gives the top-down match alone.
	out := dn.NewAttention(square, s.Side, s.Side, types)
	y.fovea.look(y.x.rgb, s.Side, f, square)
	y.x.integrate()
	for _, a := range y.areas {
		a.ascend(&y.x)
		a.levels.blend(a.preResponses, &given)
		for i, match := range a.levels.bottomUp() {
			n := &a.neurons[i]
			if !n.Learned() {
				continue
			}
			col, row := a.corner(i / a.Depth)
			middle := spot{x: float64(col) + float64(a.field)/2, y: float64(row) + float64(a.field)/2, scale: 1}
			topDown := a.preResponses[i]
			out.Note(s.boxOf(square, middle), n.Type(), match, topDown, alpha)
		}
	}
	return out
}

// Views counts the neurons that drive each TM neuron.
func (y *Y) Views(types int) []dn.Views {
	views := make([]dn.Views, types)
	for _, a := range y.areas {
		for i := range a.neurons {
			n := &a.neurons[i]
			if n.Learned() {
				views[n.Type()].FromTeacher++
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
			kept := slices.DeleteFunc(place, func(n neuron) bool { return !n.Learned() || n.Type() == tm })
			for i := range kept {
				kept[i].Forget(tm)
			}
		}
		out.Areas = append(out.Areas, neurons)
	}
	return out
}
