package bench

import (
	"slices"
	"time"
)

// Times has how long each of some ticks took. It must not be empty.
type Times []time.Duration

// Mean returns the mean time of a tick.
func (t Times) Mean() time.Duration {
	var sum time.Duration
	for _, took := range t {
		sum += took
	}
	return sum / time.Duration(len(t))
}

// Percentile99 returns the time that only the slowest 1% of the ticks reach.
func (t Times) Percentile99() time.Duration { return slices.Sorted(slices.Values(t))[len(t)*99/100] }

// Phases has the times of ticks, by what the engine was doing.
type Phases struct{ Teaching, Following, Searching Times }

// All returns the times of all three phases together.
func (p Phases) All() Times { return slices.Concat(p.Teaching, p.Following, p.Searching) }
