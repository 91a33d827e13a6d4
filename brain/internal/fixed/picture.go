package fixed

import "wwn/brain/internal/vec"

// flatFloor is added to the variance of a patch, so that a faint one matches
// nothing well. Lower lets shading and noise pass for objects.
const flatFloor = 0.003

// picture is X, with what it takes to normalise any patch of it at once.
type picture struct {
	side int
	rgb  []float32
	// totals is a summed-area table, column by column, with a zero row and column first.
	totals []moments
}

type moments struct{ sum, squares float64 }

func newPicture(side int) picture {
	return picture{side, make([]float32, channels*side*side), make([]moments, (side+1)*(side+1))}
}

func (p *picture) column(x int) []moments { return p.totals[x*(p.side+1):][:p.side+1] }

// integrate must follow each change of rgb.
func (p *picture) integrate() {
	for x := range p.side {
		var above moments
		left, here := p.column(x)[1:], p.column(x + 1)[1:]
		for y := range here {
			c := (*[channels]float32)(p.rgb[channels*(y*p.side+x):])
			above.sum += float64(c[0] + c[1] + c[2])
			above.squares += float64(c[0]*c[0] + c[1]*c[1] + c[2]*c[2])
			here[y] = moments{left[y].sum + above.sum, left[y].squares + above.squares}
		}
	}
}

// strip is a band of X as wide as a field, stored row after row. Any patch of
// the band is then one run of values, and its match one inner product.
type strip struct {
	line   int       // values in a row
	values []float32 // begins at buffer[channels*x]
	buffer []float32
	// For the patch at each row: its mean, and what scales it to unit length once that is taken away.
	means, gains []float32
}

// moveTo makes the strip the band that begins at column x. Call it with 0, 1, 2 and so on.
func (s *strip) moveTo(p *picture, x, field int) {
	if x == 0 {
		s.line = channels * field
		s.buffer = vec.Sized(s.buffer, p.side*(s.line+channels)+vec.Lanes)
		for y := range p.side {
			copy(s.buffer[y*s.line:][:s.line], p.rgb[channels*y*p.side:])
		}
	}
	// Starting one pixel later drops each row's first pixel, and makes its memory the last of the row above.
	s.values = s.buffer[channels*x:]
	for y := range p.side {
		*(*[channels]float32)(s.values[(y+1)*s.line-channels:]) = [channels]float32(p.rgb[channels*(y*p.side+x+field-1):])
	}

	across, n := p.side-field+1, float64(channels*field*field)
	s.means, s.gains = vec.Sized(s.means, across), vec.Sized(s.gains, across)
	topLeft, topRight := p.column(x)[:across], p.column(x + field)[:across]
	bottomLeft, bottomRight := p.column(x)[field:][:across], p.column(x + field)[field:][:across]
	share := 1 / n
	for y := range across {
		sum := bottomRight[y].sum - bottomLeft[y].sum - topRight[y].sum + topLeft[y].sum
		squares := bottomRight[y].squares - bottomLeft[y].squares - topRight[y].squares + topLeft[y].squares
		s.means[y], s.gains[y] = float32(sum*share), 1/vec.Sqrt(float32(squares-sum*sum*share+flatFloor*n))
	}
}

// patch returns the given number of values from the start of row y.
func (s *strip) patch(y, size int) []float32 { return s.values[y*s.line:][:size] }
