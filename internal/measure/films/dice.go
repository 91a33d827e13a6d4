package films

import (
	"math"
	"math/rand/v2"
)

// dice makes the random choices of a film.
type dice struct{ *rand.Rand }

func (d dice) between(low, high float64) float64 { return low + (high-low)*d.Float64() }

// ratioBetween returns a number whose logarithm is evenly spread.
func (d dice) ratioBetween(low, high float64) float64 { return low * math.Pow(high/low, d.Float64()) }

func (d dice) normal(deviation float64) float64 { return deviation * d.NormFloat64() }

func (d dice) chance(p float64) bool { return d.Float64() < p }

func (d dice) oneOf(values ...float64) float64 { return values[d.IntN(len(values))] }

func (d dice) angle() float64 { return d.between(0, 2*math.Pi) }

// upTo returns a number from 0 to most, and more often a small one.
func (d dice) upTo(most float64) float64 { return most * math.Pow(d.Float64(), 1.5) }

// wave is a quantity that drifts smoothly about zero.
type wave struct {
	height       float64
	phase, speed [2]float64
}

// wave returns one that keeps within a height, at a speed from slow to fast in radians a second.
func (d dice) wave(height, slow, fast float64) wave {
	return wave{height, [2]float64{d.angle(), d.angle()}, [2]float64{d.between(slow, fast), 2.3 * d.between(slow, fast)}}
}

func (w wave) at(seconds float64) float64 {
	return w.height * (0.7*math.Sin(w.phase[0]+w.speed[0]*seconds) + 0.3*math.Sin(w.phase[1]+w.speed[1]*seconds))
}
