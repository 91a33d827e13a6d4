package shared

import (
	"errors"
	"math"
	"slices"

	"wwn/brain/internal/dn"
	"wwn/brain/internal/retina"
	"wwn/brain/internal/vec"
)

const (
	fieldMargin = 1    // cells round the object that a field also sees, for its outline
	windowPower = 0.1  // of a Hann window; higher trusts the rim less
	inhibition  = 0.3  // share of the background that a field's weights subtract
	energyFloor = 0.01 // added to each cell's energy, so that a flat patch matches nothing
)

// widestField bounds the fields of a saved brain, far above any that a lesson makes.
const widestField = 63

// field is a neuron's bottom-up weights for one grain of the retina. Both its
// sides are odd, so that fields of any shape can share a centre.
type field struct {
	Width      float64    `cbor:"width"` // the object's, in cells, when the field was made
	Height     float64    `cbor:"height"`
	Mean       dn.Weights `cbor:"mean"`       // Hebbian mean of the object's patches
	Background dn.Weights `cbor:"background"` // Hebbian mean of the other patches that excited it most

	cols, rows int
	window     []float32 // squared, for each cell; rows padded to whole vectors
	gist       gist
	partEnergy [4]float32 // of the weights
	weights    []float32  // of unit length under the window; rows padded likewise
}

func newField(width, height float64) field {
	f := field{Width: width, Height: height}
	f.layOut()
	f.Mean, f.Background = make(dn.Weights, f.size()), make(dn.Weights, f.size())
	return f
}

func (f *field) size() int { return f.cols * f.rows * retina.Depth }

// layOut sizes the field and shapes its window.
func (f *field) layOut() {
	hann := func(i, n int, extent float64) float64 {
		reach := extent/2 + fieldMargin + 0.5
		return math.Pow(math.Cos(min(math.Abs(float64(i-n/2))/reach, 1)*math.Pi/2), 2*windowPower)
	}
	f.cols, f.rows = 2*int(f.Width/2+fieldMargin)+1, 2*int(f.Height/2+fieldMargin)+1
	stride := vec.Padded(f.cols)
	f.gist = gist{}
	f.window, f.weights = make([]float32, f.rows*stride), make([]float32, f.rows*vec.Padded(f.cols*retina.Depth))
	for col := range f.cols {
		f.window[col] = float32(hann(col, f.cols, f.Width))
	}
	for row := f.rows - 1; row >= 0; row-- {
		down := float32(hann(row, f.rows, f.Height))
		for col, across := range f.window[:f.cols] {
			f.window[row*stride+col] = across * across * down * down
		}
	}
}

// restore checks a field read from a file, and derives what was not saved.
func (f *field) restore() error {
	if !(min(f.Width, f.Height) > 0 && max(f.Width, f.Height) <= widestField) {
		return errors.New("a field has an impossible shape")
	}
	f.layOut()
	if len(f.Mean) != f.size() || len(f.Background) != f.size() {
		return errors.New("a field's weights do not fit its shape")
	}
	f.derive()
	return nil
}

// thaw gives the field memory of its own for what a snapshot shares.
func (f *field) thaw() { f.Mean, f.Background = slices.Clone(f.Mean), slices.Clone(f.Background) }

// corner returns the cell under the field's top left corner when its centre is on the given cell.
func (f *field) corner(v *retina.View, centre int32) int32 {
	return centre - int32(f.rows/2*v.Cols+f.cols/2)
}

// learn moves mean, which is one of the field's two, towards the patch round a cell, taken at unit length.
func (f *field) learn(mean dn.Weights, v *retina.View, centre int32, rate float32) (patchEnergy float32) {
	at := [1]int32{f.corner(v, centre)}
	var energy [1]float32
	vec.Match(energy[:], v.Energy, at[:], f.window, f.rows)
	line := f.cols * retina.Depth
	for row := range f.rows {
		patch := v.Cells.Values[(int(at[0])+row*v.Cols)*retina.Depth:][:line]
		dn.Hebb(mean[row*line:][:line], patch, rate, 1/f.length(energy[0]))
	}
	f.derive()
	return energy[0]
}

// length returns the length of a patch whose energy under the window is given.
func (f *field) length(energy float32) float32 {
	return vec.Sqrt(energy + energyFloor*float32(f.cols*f.rows))
}

// derive sets the weights that matching uses.
func (f *field) derive() {
	line, stride := f.cols*retina.Depth, len(f.weights)/f.rows
	var energy float32
	parts := f.parts()
	f.gist.fresh, f.partEnergy = false, [4]float32{}
	for row := range f.rows {
		weights := f.weights[row*stride:][:line]
		copy(weights, f.Mean[row*line:])
		vec.Mix(weights, f.Background[row*line:][:line], 1, -inhibition)
		for col, share := range f.window[row*vec.Padded(f.cols):][:f.cols] {
			cell := (*[retina.Depth]float32)(weights[col*retina.Depth:])
			var sum float32
			for i, w := range cell {
				cell[i] = w * share
				sum += w * cell[i]
			}
			energy += sum
			for i, p := range &parts {
				if uint(col-p.col) < uint(p.cols) && uint(row-p.row) < uint(p.rows) {
					f.partEnergy[i] += sum
				}
			}
		}
	}
	if energy > 0 {
		vec.Mix(f.weights, f.weights, 1/vec.Sqrt(energy), 0)
		vec.Mix(f.partEnergy[:], f.partEnergy[:], 1/energy, 0)
	}
}

// matcher holds the scratch memory of matching.
type matcher struct {
	corners         []int32
	energy, cosines []float32
}

// match returns the cosine (equation 1) between a field and the patch round each of the given cells.
// The result is valid until the next call.
func (m *matcher) match(f *field, v *retina.View, centres []int32) []float32 {
	n := len(centres)
	m.corners, m.energy, m.cosines = vec.Sized(m.corners, n), vec.Sized(m.energy, n), vec.Sized(m.cosines, n)
	for i, centre := range centres {
		m.corners[i] = f.corner(v, centre)
	}
	vec.Match(m.cosines, v.Cells, m.corners, f.weights, f.rows)
	vec.Match(m.energy, v.Energy, m.corners, f.window, f.rows)
	for i, energy := range m.energy {
		m.cosines[i] /= f.length(energy)
	}
	return m.cosines
}
