package shared

import (
	"wwn/brain/internal/retina"
	"wwn/brain/internal/vec"
)

const (
	coreMargin = 0.8   // cells inside a thing's box in which its background still shows
	someColour = 0.002 // share of a field's energy under which its colours say little
	usualTint  = 0.4   // match of colours that says nothing either way
)

// matchCore matches the middle of a field, which is the thing whatever is behind it. Form is the cosine of
// its edges and grey. Tint is how far its colours lie where they should: above zero if they do, and zero if it has none.
func (f *field) matchCore(v *retina.View, centre int32) (form, tint float32) {
	across, down := int(max(f.Width/2-coreMargin, 0)), int(max(f.Height/2-coreMargin, 0))
	stride, corner := len(f.weights)/f.rows, int(f.corner(v, centre))
	var forms, colours cosine
	for row := f.rows/2 - down; row <= f.rows/2+down; row++ {
		for col := f.cols/2 - across; col <= f.cols/2+across; col++ {
			weights, cell := f.weights[row*stride+col*retina.Depth:][:retina.Depth], v.Cells.Values[(corner+row*v.Cols+col)*retina.Depth:][:retina.Depth]
			forms.add(weights[:retina.FirstColour], cell)
			colours.add(weights[retina.FirstColour:], cell[retina.FirstColour:])
		}
	}
	return forms.value(), (colours.value() - usualTint) * colours.weights / (colours.weights + someColour)
}

// cosine gathers the sums of one.
type cosine struct{ product, weights, inputs float32 }

func (c *cosine) add(weights, inputs []float32) {
	product, a, b := c.product, c.weights, c.inputs
	for i, x := range inputs[:len(weights)] {
		product, a, b = product+weights[i]*x, a+weights[i]*weights[i], b+x*x
	}
	*c = cosine{product, a, b}
}

func (c *cosine) value() float32 { return c.product / vec.Sqrt(c.weights*c.inputs+1e-12) }
