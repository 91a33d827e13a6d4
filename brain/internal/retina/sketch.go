package retina

import (
	"wwn/brain/internal/vec"
	"wwn/scene"
)

// A sketch's byte is SketchGain times a view's value, plus SketchZero.
const (
	SketchGain = 20
	SketchZero = 40
)

// Outline returns the values of a view's cell that a sketch has too: the orientations that ignore which side is bright.
func Outline(cell []float32) []float32 { return cell[vec.Lanes:vec.CellBins] }

// Sketch is a view of the outlines alone, in bytes: what a search needs, at a tenth of the
// cost to match. It is valid until its retina looks again.
type Sketch struct {
	Cols, Rows int
	Cells      []byte    // with room to read a run past the end
	sums       []float32 // of the energy above and to the left of each corner
}

// Glance is Look for a sketch.
func (r *Retina) Glance(f *scene.Frame, x, y, side float64, cols, rows int) *Sketch {
	r.findEdges(f, x, y, side, cols, rows, fans[1:])
	s := &r.sketch
	s.Cols, s.Rows = cols, rows
	s.Cells, s.sums = vec.Sized(s.Cells, (cols*rows+vec.Run)*vec.Lanes), vec.Sized(s.sums, (cols+1)*(rows+1))
	clear(s.sums[:cols+1])
	for row := range rows {
		cells := r.edges.whiten(row, cols+cols%2) // the next row writes over the spare cell
		vec.Quantize(s.Cells[row*cols*vec.Lanes:][:len(cells)], cells, SketchGain, SketchZero+0.5)
		above, sums := s.sums[row*(cols+1):][:cols+1], s.sums[(row+1)*(cols+1):][:cols+1]
		vec.Energies(sums[1:], cells, vec.Lanes)
		var across float32
		for col := range sums {
			if col > 0 {
				across += sums[col]
			}
			sums[col] = above[col] + across
		}
	}
	return s
}

// Energy returns the sum of squares of the cells in a rectangle.
func (s *Sketch) Energy(col, row, cols, rows int) float32 {
	top, bottom := s.sums[row*(s.Cols+1)+col:], s.sums[(row+rows)*(s.Cols+1)+col:]
	return max(bottom[cols]-bottom[0]-top[cols]+top[0], 0)
}
