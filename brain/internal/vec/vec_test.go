package vec

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// dice makes the inputs of one trial.
type dice struct{ *rand.Rand }

func (d dice) between(low, high int) int { return low + d.IntN(high-low+1) }

// floats returns values from 0 to 1 that start at any alignment.
func (d dice) floats(n int) []float32 {
	v := make([]float32, n+d.IntN(Lanes))
	for i := range v {
		v[i] = d.Float32()
	}
	return v[len(v)-n:]
}

func (d dice) signed(n int) []float32 {
	v := d.floats(n)
	for i := range v {
		v[i] = 2*v[i] - 1
	}
	return v
}

// output runs write on n values, and returns them with the guard values on either side.
func (d dice) output(n int, write func(dst []float32)) []float32 {
	const guard = 40
	all := d.floats(n + 2*guard)
	write(all[guard:][:n])
	return all
}

func (d dice) taps(slack int) []Tap {
	taps := make([]Tap, d.between(1, 9))
	for i := range taps {
		taps[i] = Tap{int32(d.IntN(slack + 1)), d.Float32() - 0.5}
	}
	return taps
}

// asFloats makes whole numbers comparable with the other kernels' results. They are far enough apart that any difference shows.
func asFloats[T byte | int16](values []T) (floats []float32) {
	for _, v := range values {
		floats = append(floats, float32(v&0x7F), float32(int(v)>>7))
	}
	return floats
}

var trials = map[string]func(d dice) []float32{
	"Quantize": func(d dice) []float32 {
		all := make([]byte, CellBins*d.between(3, 12))
		Quantize(all[CellBins:len(all)-CellBins], d.signed(len(all)), 200*d.Float32(), 60*d.Float32())
		return asFloats(all)
	},
	"Correlate": func(d dice) []float32 {
		rows, cols, stride, all := d.between(1, 9), d.between(1, 9), d.between(1, 30), make([]int16, Run*d.between(3, 6))
		cells, weights := make([]byte, (len(all)-2*Run+(rows-1)*stride+cols)*Lanes), make([]int8, rows*cols*Lanes)
		for i := range cells {
			cells[i], weights[i%len(weights)] = byte(d.IntN(MostByte+1)), int8(d.between(-MostByte, MostByte))
		}
		Correlate(all[Run:len(all)-Run], cells[d.between(1, Lanes):], stride, weights, rows, int16(d.Int()))
		return asFloats(all)
	},
	"Convolve": func(d dice) []float32 {
		p := Patches{Rows: d.between(1, 4), Width: d.between(1, 20), Step: d.between(1, 30), Stride: d.between(1, 50)}
		src, weights := d.signed(3*p.Step+(p.Rows-1)*p.Stride+p.Width), d.signed((1+p.Rows*p.Width)*Outputs)
		step := Outputs * d.between(1, 2)
		return d.output(3*step+Outputs, func(dst []float32) { Convolve(dst, step, src, p, weights, -d.Float32()) })
	},
	"Dots": func(d dice) []float32 {
		n := Lanes * d.between(0, 20)
		return d.output(d.between(0, 4), func(dst []float32) { Dots(dst, d.signed(n), d.signed(n*len(dst)), d.Float32()) })
	},
	"Mix": func(d dice) []float32 {
		return d.output(d.between(0, 70), func(dst []float32) { Mix(dst, d.signed(len(dst)), d.Float32(), d.Float32()) })
	},
	"Filter": func(d dice) []float32 {
		return d.output(d.between(1, 110), func(dst []float32) { Filter(dst, d.signed(len(dst)+20), d.taps(20)) })
	},
	"FilterBytes": func(d dice) []float32 {
		return d.output(d.between(1, 110), func(dst []float32) {
			src := make([]byte, len(dst)+20)
			for i := range src {
				src[i] = byte(d.IntN(256))
			}
			FilterBytes(dst, src, d.taps(20))
			mixPlain(dst, dst, 1.0/255, 0)
		})
	},
	"Transpose": func(d dice) []float32 {
		rows, cols := 4*d.between(1, 6), 4*d.between(1, 6)
		return d.output(rows*cols, func(dst []float32) { Transpose(dst, d.signed(len(dst)), rows, cols) })
	},
	"Orient": func(d dice) []float32 {
		fans := make([]Fan, d.between(1, 2))
		for i := range fans {
			f := &fans[i]
			for _, v := range []*[Lanes]float32{&f.AlongX, &f.AlongY, &f.AcrossX, &f.AcrossY} {
				copy(v[:], d.signed(Lanes))
			}
			for lane := range f.Mask {
				f.Mask[lane] = ^uint32(0) >> d.IntN(2)
			}
		}
		n := d.between(1, 9)
		pixels := (n + 1) * CellPixels
		return d.output(n*len(fans)*Lanes, func(dst []float32) { Orient(dst, d.signed(pixels), d.signed(pixels), fans) })
	},
	"Compress": func(d dice) []float32 {
		n, depth := d.between(1, 9), Lanes*d.between(1, 2)
		return d.output(n*depth, func(dst []float32) { Compress(dst, d.floats(n), depth, d.Float32(), d.Float32()) })
	},
	"Energies": func(d dice) []float32 {
		depth := 4 * d.between(1, 6)
		return d.output(d.between(1, 9), func(dst []float32) { Energies(dst, d.signed(len(dst)*depth), depth) })
	},
	"Match": func(d dice) []float32 {
		rows, width := d.between(1, 5), Lanes*d.between(1, 4)
		g := Grid{Stride: d.between(3, 12), Depth: d.between(1, 20)}
		g.Values = d.signed((30+rows*g.Stride)*g.Depth + width)
		at := make([]int32, d.between(1, 20))
		for i := range at {
			at[i] = int32(d.IntN(30))
		}
		return d.output(len(at), func(dst []float32) { Match(dst, g, at, d.signed(rows*width), rows) })
	},
}

func TestKernelsAgreeWithTheirTwins(t *testing.T) {
	if !vectors {
		t.Skip("this processor has no vector kernels")
	}
	defer func() { vectors = true }()
	for name, trial := range trials {
		t.Run(name, func(t *testing.T) {
			for seed := range uint64(200) {
				run := func(kernel bool) []float32 {
					vectors = kernel
					return trial(dice{rand.New(rand.NewPCG(seed, 0))})
				}
				want, got := run(false), run(true)
				require.InDeltaSlice(t, want, got, 2e-5, "seed %d", seed)
				require.Equal(t, slices.Index(want, slices.Max(want)), slices.Index(got, slices.Max(got)), "winner, seed %d", seed)
			}
		})
	}
}

func TestMatchSlidesWeightsOverTheGrid(t *testing.T) {
	g := Grid{Values: make([]float32, 40), Stride: 10, Depth: 1}
	for i := range g.Values {
		g.Values[i] = float32(i)
	}
	weights := make([]float32, 2*Lanes)
	weights[0], weights[Lanes+1] = 1, 100 // the corner, and the cell diagonally below it
	got := make([]float32, 2)
	Match(got, g, []int32{0, 12}, weights, 2)
	require.Equal(t, []float32{0 + 1100, 12 + 2300}, got)
}

func TestReadsPastTheEndPanic(t *testing.T) {
	v := make([]float32, 16)
	require.Panics(t, func() { Filter(make([]float32, 16), v, []Tap{{1, 1}}) })
	require.Panics(t, func() { Match(v[:1], Grid{v, 8, 1}, []int32{1}, v, 2) })
	require.Panics(t, func() { Dot(v, v[:8]) })
}
