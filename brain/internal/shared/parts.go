package shared

import (
	"wwn/brain/internal/retina"
	"wwn/brain/internal/vec"
)

// A shape field is also four fields of half its side, one for each corner, which
// share its weights. Each may lie a cell off its place, so they hold when the thing bends.

// part is one of them: a rectangle of cells.
type part struct{ col, row, cols, rows int }

// parts returns top left, top right, bottom left and bottom right. They are an even number of cells wide, which is whole vectors.
func (f *field) parts() (parts [4]part) {
	cols, rows := max((f.cols+1)/2&^1, 2), (f.rows+1)/2
	for i := range parts {
		parts[i] = part{i % 2 * (f.cols - cols), i / 2 * (f.rows - rows), cols, rows}
	}
	return parts
}

// matchParts returns the cosine of each part at its best place round a cell.
func (f *field) matchParts(v *retina.View, centre int32) (cosines [4]float32) {
	stride, corner := len(f.weights)/f.rows, int(f.corner(v, centre))
	for i, p := range f.parts() {
		var at [3][3]float32
		for shift := range 9 {
			var product, energy float32
			for row := p.row; row < p.row+p.rows; row++ {
				first := corner + (row+shift/3-1)*v.Cols + p.col + shift%3 - 1
				product += vec.Dot(f.weights[row*stride+p.col*retina.Depth:][:p.cols*retina.Depth], v.Cells.Values[first*retina.Depth:][:p.cols*retina.Depth])
				for col, share := range f.window[row*vec.Padded(f.cols)+p.col:][:p.cols] {
					energy += share * v.Energy.Values[first+col]
				}
			}
			at[shift/3][shift%3] = product / vec.Sqrt((energy+energyFloor*float32(p.cols*p.rows))*(f.partEnergy[i]+1e-9))
		}
		_, rise := vertex(at[1][0], at[1][1], at[1][2])
		_, more := vertex(at[0][1], at[1][1], at[2][1])
		cosines[i] = max(at[1][1]+rise+more, at[0][0], at[0][2], at[2][0], at[2][2])
	}
	return cosines
}
