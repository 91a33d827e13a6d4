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
func (m *Memory) rehearse() {
	if m.rehearsedAt == m.revision {
		return
	}
	for tm, kin := range m.kin {
		eldest := eldestTaught(kin)
		for _, n := range kin {
			switch {
			case n != eldest || tm == dn.None:
				n.rehearsed, n.rehearsedAt = nil, 0
			case n.rehearsedAt != n.Age:
				n.rehearsed, n.rehearsedAt = nil, n.Age
				for _, roll := range rolls {
					n.rehearsed = append(n.rehearsed, n.turned(roll.Radians()))
				}
			}
		}
	}
	m.index()
	m.rehearsedAt = m.revision
}

// eldestTaught returns the taught neuron among some that has fired most, or nil.
func eldestTaught(neurons []*neuron) (eldest *neuron) {
	for _, n := range neurons {
		if n.origin() == taught && (eldest == nil || n.Age > eldest.Age) {
			eldest = n
		}
	}
	return eldest
}

func (n *neuron) turned(radians float64) *neuron {
	const squaring = 1.5 // The upright box round a thing grows squarer as that turns.
	return &neuron{
		Shape: n.Shape.turned(radians), Coarse: n.Coarse.turned(radians), Aspect: n.Aspect * math.Cos(squaring*radians),
		Smallest: n.Smallest, Largest: n.Largest, Clutter: n.Clutter, Energy: n.Energy, imagined: true,
	}
}

// turned returns the field that the view would have made if turned clockwise: its cells moved, and their edges turned.
func (f *field) turned(radians float64) field {
	t := newField(f.Width, f.Height)
	sin, cos := math.Sincos(radians)
	for cell := range t.cols * t.rows {
		// Each cell is interpolated from the four round the place that it has turned from.
		across, down := float64(cell%t.cols-t.cols/2), float64(cell/t.cols-t.rows/2)
		x := across*cos + down*sin + float64(f.cols/2)
		y := down*cos - across*sin + float64(f.rows/2)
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
