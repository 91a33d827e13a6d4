package fixed

import (
	"fmt"
	"image"
	"image/color"
	"slices"

	"wwn/brain/internal/dn"
)

// Portraits returns, for each area, the bottom-up weights of the first neuron at
// each place, laid out as the places are: the paper's figure 9. Each is stretched
// to full contrast, and a neuron in the initial state is black.
func (m *Memory) Portraits() (pictures []dn.Portrait) {
	s := m.Settings
	for index, field := range s.Fields {
		a := area{across: s.Side - field + 1}
		picture := image.NewRGBA(image.Rect(0, 0, a.across*(field+1)-1, a.across*(field+1)-1))
		for place := range a.across * a.across {
			x, y := a.corner(place)
			mean := m.Areas[index][place*s.Depth].Mean
			level := func(int) byte { return 0 }
			if len(mean) > 0 {
				low, high := slices.Min(mean), slices.Max(mean)
				level = func(i int) byte { return byte(255 * (mean[i] - low) / (high - low + tiny)) }
			}
			for p := range field * field {
				picture.SetRGBA(x*(field+1)+p%field, y*(field+1)+p/field, color.RGBA{level(channels * p), level(channels*p + 1), level(channels*p + 2), 255})
			}
		}
		pictures = append(pictures, dn.Portrait{Title: fmt.Sprintf("Y%d: %d × %d", index+1, field, field), Weights: picture})
	}
	return pictures
}
