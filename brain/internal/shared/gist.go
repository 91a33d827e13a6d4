package shared

import (
	"math"

	"wwn/brain/internal/retina"
	"wwn/brain/internal/vec"
)

// gistLength is that of a gist's weights as bytes. With a sketch's gain, it keeps their inner product within 16 bits.
const gistLength = 128

// gist is a field's outline weights as bytes, for matching with a sketch.
type gist struct {
	weights []int8
	bias    int16   // takes away a sketch's zero
	cover   float32 // the mean of the field's window
	fresh   bool
}

func (f *field) asGist() *gist {
	g := &f.gist
	if g.fresh {
		return g
	}
	g.weights, g.bias, g.cover, g.fresh = vec.Sized(g.weights, f.cols*f.rows*vec.Lanes), 0, 0, true
	edges := func(cell int) ([]float32, float32) {
		row, col := cell/f.cols, cell%f.cols
		return retina.Outline(f.weights[row*len(f.weights)/f.rows+col*retina.Depth:]), f.window[row*vec.Padded(f.cols)+col]
	}
	energy := float32(1e-12)
	for cell := range f.cols * f.rows {
		weights, share := edges(cell)
		energy, g.cover = energy+vec.Dot(weights, weights)/(share+1e-12), g.cover+share/float32(f.cols*f.rows)
	}
	gain := gistLength / vec.Sqrt(energy)
	for cell := range f.cols * f.rows {
		weights, _ := edges(cell)
		for i, w := range weights {
			b := int8(min(max(math.RoundToEven(float64(gain*w)), -vec.MostByte), vec.MostByte))
			g.weights[cell*vec.Lanes+i], g.bias = b, g.bias-retina.CoarseZero*int16(b)
		}
	}
	return g
}

// scan runs the group's gists over some rows of the columns of one size, and keeps the best peaks.
func (y *Y) scan(middle column, across, down int, group []*neuron) {
	cols, rows := span(coarse, group)
	// One more column on each side gives every peak its neighbours.
	s := y.retina.LookCoarsely(y.frame, middle.x, middle.y, middle.cell, across+cols+1, down+rows+1)
	y.work += int(sketchWork * float64(s.Cols*s.Rows))
	for _, n := range group {
		f, g := &n.Gist, n.Gist.asGist()
		left, top := (cols-f.cols)/2, (rows-f.rows)/2
		y.products = vec.Sized(y.products, ((down+1)*s.Cols+across+2+vec.Run-1)/vec.Run*vec.Run)
		vec.Correlate(y.products, s.Cells[(top*s.Cols+left)*vec.Lanes:], s.Cols, g.weights, f.rows, g.bias)
		y.work += len(y.products) * f.cols * f.rows / gistsInACell
		scale := func(energy float32) float32 { return gistLength * retina.CoarseGain * f.length(g.cover*energy) }
		least := int16(y.bar() * scale(faintest*float32(f.cols*f.rows)))
		for row := 1; row <= down; row++ {
			line := y.products[row*s.Cols:][:across+2]
			for col, p := range line[1 : across+1] {
				if p < least {
					continue
				}
				col++
				above, below := y.products[(row-1)*s.Cols+col], y.products[(row+1)*s.Cols+col]
				if p < max(line[col-1], line[col+1], above, below) {
					continue
				}
				y.work += peakWork
				length := scale(s.Energy(left+col, top+row, f.cols, f.rows))
				if float32(p) < 0.9*y.bar()*length {
					continue
				}
				dx, rise := vertex(float32(line[col-1]), float32(p), float32(line[col+1]))
				dy, more := vertex(float32(above), float32(p), float32(below))
				at := middle.moved(float64(col)+dx-float64(across+1)/2, float64(row)+dy-float64(down+1)/2)
				y.notice(glimpse{at.grown(1 / gistGrain), n, (float32(p) + rise + more) / length})
			}
		}
	}
}
