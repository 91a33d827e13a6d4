package shared

import (
	"math"

	"wwn/brain/internal/dn"
	"wwn/brain/internal/retina"
	"wwn/brain/internal/vec"
	"wwn/scene"
)

// rolls are the turns that are rehearsed. A neuron holds to about half the step between them.
var rolls = [...]scene.Degrees{24, -24, 48, -48}

// rehearse turns each name's most fired view in the mind's eye, if that has learned since.
// The neurons that this makes share its Z and colours, never learn, and are not saved.
func (p *pool) rehearse() {
	if !p.unrehearsed {
		return
	}
	for tm := range p.kin {
		var eldest *neuron
		for _, n := range p.kin[tm] {
			if tm != dn.None && n.origin() == taught && (eldest == nil || n.Age > eldest.Age) {
				eldest = n
			}
		}
		for _, n := range p.kin[tm] {
			if n != eldest {
				n.rehearsed, n.rehearsedAt = nil, 0
			} else if n.rehearsedAt != n.Age {
				n.rehearsed, n.rehearsedAt = nil, n.Age
				for _, roll := range rolls {
					n.rehearsed = append(n.rehearsed, n.turned(roll.Radians()))
				}
			}
		}
	}
	p.index()
	p.unrehearsed = false
}

func (n *neuron) turned(radians float64) *neuron {
	const squaring = 1.5 // the upright box round a thing grows squarer as that turns
	return &neuron{
		Shape: n.Shape.turned(radians), Gist: n.Gist.turned(radians), Aspect: n.Aspect * math.Cos(squaring*radians),
		Smallest: n.Smallest, Largest: n.Largest, Clutter: n.Clutter, Energy: n.Energy, imagined: true,
	}
}

// turned returns the field that the view would have made if turned clockwise: its cells moved, and their edges turned.
func (f *field) turned(radians float64) field {
	t := newField(f.Width, f.Height)
	sin, cos := math.Sincos(radians)
	for cell := range t.cols * t.rows {
		x, y := float64(cell%t.cols-t.cols/2), float64(cell/t.cols-t.rows/2)
		x, y = x*cos+y*sin+float64(f.cols/2), y*cos-x*sin+float64(f.rows/2)
		var was [retina.Depth]float32
		for corner := range 4 {
			col, row := int(math.Floor(x))+corner%2, int(math.Floor(y))+corner/2
			if col >= 0 && col < f.cols && row >= 0 && row < f.rows {
				share := float32((1 - math.Abs(x-float64(col))) * (1 - math.Abs(y-float64(row))))
				at := (row*f.cols + col) * retina.Depth
				vec.Mix(was[:], f.Mean[at:][:retina.Depth], 1, share)
				vec.Mix(was[:], f.Background[at:][:retina.Depth], 1, -inhibition*share)
			}
		}
		retina.Turn((*[retina.Depth]float32)(t.Mean[cell*retina.Depth:]), &was, radians)
	}
	t.derive()
	t.Mean, t.Background = nil, nil
	return t
}
