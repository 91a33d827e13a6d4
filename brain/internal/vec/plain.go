package vec

import "math"

func dotPlain(a, b []float32) (sum float32) {
	for i, v := range a {
		sum += v * b[i]
	}
	return sum
}

func dotsPlain(dst, a, rows []float32, gain float32) {
	for i := range dst {
		dst[i] = gain * dotPlain(a, rows[i*len(a):])
	}
}

func mixPlain(dst, src []float32, keep, add float32) {
	for i, v := range src {
		dst[i] = keep*dst[i] + add*v
	}
}

func filterPlain[T byte | float32](dst []float32, src []T, taps []Tap) {
	clear(dst)
	for _, tap := range taps {
		for i, v := range src[tap.Offset:][:len(dst)] {
			dst[i] += tap.Weight * float32(v)
		}
	}
}

func transposePlain(dst, src []float32, rows, cols int) {
	for row := range rows {
		for col, v := range src[row*cols:][:cols] {
			dst[col*rows+row] = v
		}
	}
}

func orientPlain(cells, gx, gy []float32, n, depth int, fan *Fan) {
	triangle := [2 * CellPixels]float32{0.125, 0.375, 0.625, 0.875, 0.875, 0.625, 0.375, 0.125}
	for cell := range n {
		for bin := range Lanes {
			var sum float32
			for i, weight := range triangle {
				x, y := gx[cell*CellPixels+i], gy[cell*CellPixels+i]
				along := x*fan.AlongX[bin] + y*fan.AlongY[bin]
				along = math.Float32frombits(math.Float32bits(along) & fan.Mask[bin])
				across := x*fan.AcrossX[bin] + y*fan.AcrossY[bin]
				sum += weight * max(0, along-max(across, -across))
			}
			cells[cell*depth+bin] = sum
		}
	}
}

func compressPlain(cells, gains []float32, depth int, share, offset float32) {
	for i, gain := range gains {
		cell := cells[i*depth:][:depth]
		var sum float32
		for j, v := range cell {
			cell[j] = Sqrt(gain * v)
			sum += cell[j]
		}
		for j := range cell {
			cell[j] -= share*sum + offset
		}
	}
}

func energiesPlain(dst, src []float32, depth int) {
	for i := range dst {
		run := src[i*depth:][:depth]
		dst[i] = dotPlain(run, run)
	}
}

func matchPlain(sums *[Lanes]float32, src []float32, starts *[Lanes]int, weights []float32, rows, width, stride int) {
	for lane, start := range starts {
		sums[lane] = 0
		for row := range rows {
			sums[lane] += dotPlain(weights[row*width:][:width], src[start+row*stride:])
		}
	}
}

func quantizePlain(dst []byte, src []float32, gain, offset float32) {
	for i := range dst {
		// The conversion keeps the compiler from fusing the multiplication with the addition.
		level := float32(gain*src[i]) + offset
		dst[i] = byte(min(max(level, 0), MostByte))
	}
}

func correlatePlain(dst []int16, cells []byte, stride int, weights []int8, rows, cols int, bias int16) {
	for i := range dst {
		dst[i] = bias
		for row := range rows {
			for j, w := range weights[row*cols*Lanes:][:cols*Lanes] {
				dst[i] += int16(w) * int16(cells[(i+row*stride)*Lanes+j])
			}
		}
	}
}

func convolvePlain(dst []float32, dstStep int, src []float32, p Patches, weights []float32, floor float32) {
	for place := range Places {
		sums, rest := [Outputs]float32(weights), weights[Outputs:]
		for row := range p.Rows {
			for _, v := range src[place*p.Step+row*p.Stride:][:p.Width] {
				for i, weight := range (*[Outputs]float32)(rest) {
					sums[i] += weight * v
				}
				rest = rest[Outputs:]
			}
		}
		for i, sum := range sums {
			dst[place*dstStep+i] = max(sum, floor)
		}
	}
}
