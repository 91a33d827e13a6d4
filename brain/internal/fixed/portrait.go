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
		pitch := field + 1 // A gap of one pixel parts the neurons.
		side := a.across*pitch - 1
		picture := image.NewRGBA(image.Rect(0, 0, side, side))
		for place := range a.across * a.across {
			x, y := a.corner(place)
			first := &m.Areas[index][place*s.Depth]
			drawWeights(picture, x*pitch, y*pitch, field, first.Mean)
		}
		title := fmt.Sprintf("Y%d: %d × %d", index+1, field, field)
		pictures = append(pictures, dn.Portrait{Title: title, Weights: picture})
	}
	return pictures
}

// drawWeights draws one neuron's bottom-up weights at full contrast, or black if it has none.
func drawWeights(picture *image.RGBA, left, top, field int, weights dn.Weights) {
	level := func(int) byte { return 0 }
	if len(weights) > 0 {
		low, high := slices.Min(weights), slices.Max(weights)
		level = func(i int) byte { return byte(255 * (weights[i] - low) / (high - low + tiny)) }
	}
	for pixel := range field * field {
		i := channels * pixel
		colour := color.RGBA{R: level(i), G: level(i + 1), B: level(i + 2), A: 255}
		picture.SetRGBA(left+pixel%field, top+pixel/field, colour)
	}
}
