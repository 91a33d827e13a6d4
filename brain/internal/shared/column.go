package shared

import (
	"math"

	"wwn/brain/internal/retina"
	"wwn/brain/internal/vec"
	"wwn/scene"
)

// column is a place and size at which the pool's neurons can respond. All
// three are in the frame's pixels.
type column struct{ x, y, cell float64 }

// columnOf returns the column that a box lies on, and the box's log aspect.
func columnOf(f *scene.Frame, box scene.Box) (c column, aspect float64) {
	width, height := float64(f.Width()), float64(f.Height())
	w, h, centre := box.W*width, box.H*height, box.Centre()
	return column{centre.X * width, centre.Y * height, math.Sqrt(w * h / objectCells)}, math.Log(w / h)
}

// box is the inverse of columnOf.
func (c column) box(f *scene.Frame, aspect float64) scene.Box {
	width, height := float64(f.Width()), float64(f.Height())
	w, h := extent(aspect)
	return scene.Around(scene.Point{X: c.x / width, Y: c.y / height}, w*c.cell/width, h*c.cell/height)
}

// size returns the square root of the share of the frame that the column's object covers.
func (c column) size(f *scene.Frame) float64 { return c.cell / cellFor(f, 1) }

// cellFor is the inverse of size.
func cellFor(f *scene.Frame, size float64) float64 {
	return size * math.Sqrt(float64(f.Width()*f.Height())/objectCells)
}

func (c column) moved(cols, rows float64) column {
	return column{c.x + cols*c.cell, c.y + rows*c.cell, c.cell}
}

func (c column) grown(by float64) column { return column{c.x, c.y, c.cell * by} }

// distance returns how far apart two columns are, in c's cells.
func (c column) distance(o column) float64 { return math.Hypot(c.x-o.x, c.y-o.y) / c.cell }

// sheet is a rectangle of columns of one size, a cell apart, with the view that they see.
type sheet struct {
	view    *retina.View
	middle  column
	reachX  int // columns on each side of the middle
	reachY  int
	centres []int32 // each column's cell in the view, row by row
}

// grain picks one of a neuron's fields.
type grain func(*neuron) *field

func fine(n *neuron) *field   { return &n.Shape }
func coarse(n *neuron) *field { return &n.Gist }

// span returns the cells that the fields of all the given neurons fit in.
func span(g grain, neurons ...[]*neuron) (cols, rows int) {
	cols, rows = 1, 1
	for _, group := range neurons {
		for _, n := range group {
			cols, rows = max(cols, g(n).cols), max(rows, g(n).rows)
		}
	}
	return cols, rows
}

// look lays a sheet round a column, with room for the fields of all the given neurons.
// The sheet is valid until the next look.
func (y *Y) look(middle column, reachX, reachY int, g grain, neurons ...[]*neuron) *sheet {
	cols, rows := span(g, neurons...)
	s := &y.sheet
	s.middle, s.reachX, s.reachY = middle, reachX, reachY
	s.view = y.retina.Look(y.frame, middle.x, middle.y, middle.cell, cols+2*reachX, rows+2*reachY)
	y.work += (s.view.Cols + 4) * (s.view.Rows + 4) * 5 / 4
	s.centres = vec.Sized(s.centres, s.wide()*(2*reachY+1))
	for i := range s.centres {
		s.centres[i] = int32((i/s.wide()+rows/2)*s.view.Cols + i%s.wide() + cols/2)
	}
	return s
}

func (s *sheet) wide() int { return 2*s.reachX + 1 }

// centre returns the middle column's cell in the view.
func (s *sheet) centre() int32 { return s.centres[len(s.centres)/2] }

// middleCell returns that as a list.
func (s *sheet) middleCell() []int32 { return s.centres[len(s.centres)/2:][:1] }

// offset returns how many cells column i is from the middle.
func (s *sheet) offset(i int) (cols, rows float64) {
	return float64(i%s.wide() - s.reachX), float64(i/s.wide() - s.reachY)
}

// peak returns the place between columns at which a response is highest, near column i, and its height.
func (s *sheet) peak(response []float32, i int) (column, float32) {
	cols, rows := s.offset(i)
	height := response[i]
	if math.Abs(cols) < float64(s.reachX) {
		by, rise := vertex(response[i-1], response[i], response[i+1])
		cols, height = cols+by, height+rise
	}
	if math.Abs(rows) < float64(s.reachY) {
		by, rise := vertex(response[i-s.wide()], response[i], response[i+s.wide()])
		rows, height = rows+by, height+rise
	}
	return s.middle.moved(cols, rows), height
}

// vertex returns the highest point between -1 and 1 of the parabola through
// three samples, and how far it rises above the middle one.
func vertex(before, middle, after float32) (at float64, rise float32) {
	slope, bend := (after-before)/2, middle-(before+after)/2
	var x float32
	switch {
	case bend > 0:
		x = min(max(slope/(2*bend), -1), 1)
	case slope != 0:
		x = float32(math.Copysign(1, float64(slope)))
	}
	return float64(x), slope*x - bend*x*x
}
