package calibrate

import (
	"math"
	"math/cmplx"
	"time"

	"gonum.org/v1/gonum/dsp/fourier"

	"wwn/scene"
)

// side is that of a thumbnail, whatever the frame's shape. Shifts are found to a twentieth of its pixel.
const side = 64

// thumbnail is a frame's brightness.
type thumbnail struct {
	taken  time.Duration
	pixels [side * side]float32
}

func shrink(f *scene.Frame) (t thumbnail) {
	t.taken = f.Taken
	span := func(i, size int) (from, to int) { return i * size / side, max((i+1)*size/side, i*size/side+1) }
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
func (t *thumbnail) detail() (mean float64) {
	for y := 1; y < side-1; y++ {
		for i := y*side + 1; i < (y+1)*side-1; i++ {
			mean += math.Abs(float64(t.pixels[i] - (t.pixels[i-1]+t.pixels[i+1]+t.pixels[i-side]+t.pixels[i+side])/4))
		}
	}
	return mean / ((side - 2) * (side - 2))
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
	for pass := range 2 {
		for y := range side {
			each(grid[y*side:][:side], grid[y*side:][:side])
		}
		for y := 0; y < side && pass == 0; y++ {
			for x := range y {
				grid[y*side+x], grid[x*side+y] = grid[x*side+y], grid[y*side+x]
			}
		}
	}
}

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

// shift returns how far the picture has moved since the reference, in fractions of the frame.
func (c *correlator) shift(t *thumbnail) scene.Point {
	const band = 10 // cycles across the picture; finer detail is aliased, and bent by the lens
	var grid [side * side]complex128
	c.spectrum(&grid, t)
	for i := range grid {
		u, v, cross := signed(i%side)/band, signed(i/side)/band, grid[i]*cmplx.Conj(c.reference[i])
		grid[i] = cross * complex(math.Exp(-(u*u+v*v)/2)/(cmplx.Abs(cross)+1e-9), 0)
	}
	transform(&grid, c.fft.Sequence)
	best := 0
	for i := range grid {
		if real(grid[i]) > real(grid[best]) {
			best = i
		}
	}
	x, y := best%side, best/side
	between := func(dx, dy int) float64 { // the peak is a Gaussian
		height := func(by int) float64 {
			return math.Log(max(real(grid[(y+by*dy+side)%side*side+(x+by*dx+side)%side]), 1e-9))
		}
		return (height(1) - height(-1)) / (2*(2*height(0)-height(-1)-height(1)) + 1e-9)
	}
	return scene.Point{X: (signed(x) + between(1, 0)) / side, Y: (signed(y) + between(0, 1)) / side}
}
