package calibrate

import (
	"math"
	"math/cmplx"
	"time"

	"gonum.org/v1/gonum/dsp/fourier"

	"wwn/scene"
)

// side is the width and height of a thumbnail in pixels, whatever the frame's shape.
// Shifts are found to a twentieth of its pixel.
const side = 64

// thumbnail is a frame's brightness.
type thumbnail struct {
	taken  time.Duration
	pixels [side * side]float32
}

// shrink returns a frame's thumbnail, each pixel of which is the mean of a block of the frame.
func shrink(f *scene.Frame) (t thumbnail) {
	t.taken = f.Taken
	span := func(i, size int) (from, to int) {
		from = i * size / side
		return from, max((i+1)*size/side, from+1)
	}
	for i := range t.pixels {
		left, right := span(i%side, f.Width())
		top, bottom := span(i/side, f.Height())
		sum := 0
		for y := top; y < bottom; y++ {
			for _, v := range f.Y[y*f.YStride:][left:right] {
				sum += int(v)
			}
		}
		t.pixels[i] = float32(sum) / float32((right-left)*(bottom-top))
	}
	return t
}

// detail returns the mean difference of a pixel from its neighbours, out of 255. A smooth shade has none.
func (t *thumbnail) detail() float64 {
	sum := 0.0
	for y := 1; y < side-1; y++ {
		for i := y*side + 1; i < (y+1)*side-1; i++ {
			neighbours := (t.pixels[i-1] + t.pixels[i+1] + t.pixels[i-side] + t.pixels[i+side]) / 4
			sum += math.Abs(float64(t.pixels[i] - neighbours))
		}
	}
	return sum / ((side - 2) * (side - 2))
}

// correlator finds shifts by phase correlation, which heeds neither exposure
// nor a small thing that moves by itself.
type correlator struct {
	fft       *fourier.CmplxFFT
	window    [side]float64
	reference [side * side]complex128
}

func newCorrelator(reference *thumbnail) *correlator {
	c := &correlator{fft: fourier.NewCmplxFFT(side)}
	for i := range c.window {
		c.window[i] = math.Sin(math.Pi * (float64(i) + 0.5) / side)
	}
	c.spectrum(&c.reference, reference)
	return c
}

// transform applies a one-dimensional transform to the rows and then the columns, and leaves the result transposed.
func transform(grid *[side * side]complex128, each func(dst, src []complex128) []complex128) {
	transformRows := func() {
		for y := range side {
			row := grid[y*side:][:side]
			each(row, row)
		}
	}
	transformRows()
	for y := range side {
		for x := range y {
			grid[y*side+x], grid[x*side+y] = grid[x*side+y], grid[y*side+x]
		}
	}
	transformRows()
}

// spectrum fills grid with the Fourier transform of a thumbnail, at zero mean and under the window.
func (c *correlator) spectrum(grid *[side * side]complex128, t *thumbnail) {
	var mean float32
	for _, v := range t.pixels {
		mean += v / (side * side)
	}
	for i, v := range t.pixels {
		grid[i] = complex(float64(v-mean)*c.window[i%side]*c.window[i/side], 0)
	}
	transform(grid, c.fft.Coefficients)
}

// signed returns an index of a periodic grid as an offset from 0.
func signed(i int) float64 { return float64((i+side/2)%side - side/2) }

// band is the width of the low-pass filter, in cycles across the picture. Finer detail is aliased, and bent by the lens.
const band = 10

// tiny keeps quotients and logarithms finite.
const tiny = 1e-9

// shift returns how far the picture has moved since the reference, in fractions of the frame.
func (c *correlator) shift(t *thumbnail) scene.Point {
	var grid [side * side]complex128
	c.spectrum(&grid, t)
	for i := range grid {
		u, v := signed(i%side)/band, signed(i/side)/band
		lowPass := math.Exp(-(u*u + v*v) / 2)
		crossPower := grid[i] * cmplx.Conj(c.reference[i])
		grid[i] = crossPower * complex(lowPass/(cmplx.Abs(crossPower)+tiny), 0)
	}
	transform(&grid, c.fft.Sequence)
	x, y := peak(&grid)
	return scene.Point{X: x / side, Y: y / side}
}

// peak returns where a periodic grid's real part is highest, as an offset from 0 in pixels and their fractions.
func peak(grid *[side * side]complex128) (x, y float64) {
	best := 0
	for i := range grid {
		if real(grid[i]) > real(grid[best]) {
			best = i
		}
	}
	col, row := best%side, best/side
	// The peak is a Gaussian, so its logarithm is a parabola.
	logHeight := func(right, down int) float64 {
		i := (row+down+side)%side*side + (col+right+side)%side
		return math.Log(max(real(grid[i]), tiny))
	}
	x = signed(col) + vertex(logHeight(-1, 0), logHeight(0, 0), logHeight(1, 0))
	y = signed(row) + vertex(logHeight(0, -1), logHeight(0, 0), logHeight(0, 1))
	return x, y
}

// vertex returns where the parabola through heights at -1, 0 and 1 is highest.
func vertex(before, middle, after float64) float64 {
	return (after - before) / (2*(2*middle-before-after) + tiny)
}
