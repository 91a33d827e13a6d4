package retina

import (
	"math"

	"wwn/brain/internal/vec"
)

const (
	edgeFloor  = 0.01 // contrast under which edges fade; lower sees in the dark, and sees noise
	edgeMean   = 0.2  // share of a cell's mean taken from each bin
	edgeOffset = 0.1  // taken from each bin, so that a missing edge counts against a match
	edgeBlur   = 0.6  // share of the 3 x 3 blur taken away
)

var box3 = []float32{1.0 / 3, 1.0 / 3, 1.0 / 3}

// fans are eight directions round the circle, then eight orientations that ignore which side is bright.
var fans = [2]vec.Fan{newFan(2*math.Pi, math.MaxUint32), newFan(math.Pi, math.MaxInt32)}

func newFan(turn float64, mask uint32) (f vec.Fan) {
	step := turn / vec.Lanes
	for bin := range vec.Lanes {
		sin, cos := math.Sincos(float64(bin) * step)
		f.AlongX[bin], f.AlongY[bin] = float32(cos), float32(sin)
		f.AcrossX[bin], f.AcrossY[bin] = float32(-sin/math.Tan(step)), float32(cos/math.Tan(step))
		f.Mask[bin] = mask
	}
	return f
}

// edges computes the orientation channels.
type edges struct {
	stride                 int // cells in a row of every grid below
	depth                  int // values in a cell
	gx, gy, lines          []float32
	bins, whitened         []float32
	energy, gains, scratch []float32
	whitening              [9]vec.Tap
}

// compute takes a picture that is wide by high cells.
func (e *edges) compute(pixels []float32, wide, high int, fans []vec.Fan, light float32) {
	cols, rows := wide-2, high-2
	e.stride, e.depth = cols, len(fans)*vec.Lanes
	e.pool(pixels, cols, rows, fans)

	// Divide each cell by the contrast of the 3 x 3 round it. That costs one more ring of cells.
	n := cols * rows
	e.energy, e.gains, e.scratch = vec.Sized(e.energy, n), vec.Sized(e.gains, n), vec.Sized(e.scratch, n)
	vec.Energies(e.energy, e.bins, e.depth)
	blur(e.gains, e.scratch, e.energy, cols, 1, box3)
	gains, missing := e.gains[:n-2*(cols+1)], vec.CellBins/float32(e.depth) // one fan has about half of the energy
	for i, energy := range gains {
		gains[i] = 1 / (vec.Sqrt(missing*energy) + edgeFloor*light)
	}
	vec.Compress(e.bins[(cols+1)*e.depth:], gains, e.depth, edgeMean/float32(e.depth), edgeOffset)
	for i := range e.whitening {
		e.whitening[i] = vec.Tap{Offset: int32(((i/3+1)*cols + i%3 + 1) * e.depth), Weight: -edgeBlur / 9}
	}
	e.whitening[4].Weight++
}

// pool bins the gradients of each cell and of half a cell round it, under a triangle.
func (e *edges) pool(pixels []float32, cols, rows int, fans []vec.Fan) {
	const size, span = vec.CellPixels, 2 * vec.CellPixels
	width, line := (cols+2)*size, cols*e.depth
	e.gx, e.gy = vec.Sized(e.gx, width-size), vec.Sized(e.gy, width-size)
	e.lines, e.bins = vec.Sized(e.lines, span*line), vec.Sized(e.bins, rows*line)
	across := []vec.Tap{{Offset: int32(width), Weight: -1}, {Offset: int32(width + 2), Weight: 1}}
	down := []vec.Tap{{Offset: 1, Weight: -1}, {Offset: int32(2*width + 1), Weight: 1}}
	var triangle [span]vec.Tap
	for y := range (rows + 1) * size {
		above := pixels[(y+size/2-1)*width+size/2-1:]
		vec.Filter(e.gx, above, across)
		vec.Filter(e.gy, above, down)
		vec.Orient(e.lines[y%span*line:][:line], e.gx, e.gy, fans)
		if y+1 >= span && (y+1)%size == 0 { // lines holds a whole row of cells, as a ring
			for i := range triangle {
				weight := (float32(min(i, span-1-i)) + 0.5) / (size * size * size)
				triangle[i] = vec.Tap{Offset: int32((y + 1 + i) % span * line), Weight: weight}
			}
			vec.Filter(e.bins[(y+1-span)/size*line:][:line], e.lines, triangle[:])
		}
	}
}

// whiten returns the orientation channels of one row of a view, which are valid until the next.
func (e *edges) whiten(row, cols int) []float32 {
	e.whitened = vec.Sized(e.whitened, cols*e.depth)
	vec.Filter(e.whitened, e.bins[row*e.stride*e.depth:], e.whitening[:])
	return e.whitened
}

// Turn sets dst to what a cell would be if its picture were turned clockwise.
func Turn(dst, cell *[Depth]float32, radians float64) {
	*dst = *cell
	for fan, circle := range [...]float64{2 * math.Pi, math.Pi} {
		for bin := range vec.Lanes {
			from := float64(bin) - radians/circle*vec.Lanes
			below := math.Floor(from)
			at := func(i int) float32 { return cell[fan*vec.Lanes+i&(vec.Lanes-1)] }
			dst[fan*vec.Lanes+bin] = at(int(below)) + float32(from-below)*(at(int(below)+1)-at(int(below)))
		}
	}
}

// write fills the orientation channels of one row of a view.
func (e *edges) write(cells []float32, row int) {
	whitened := e.whiten(row, len(cells)/Depth)
	for ; len(cells) >= Depth; cells, whitened = cells[Depth:], whitened[vec.CellBins:] {
		*(*[vec.CellBins]float32)(cells) = [vec.CellBins]float32(whitened)
	}
}
