package sensors

import (
	"math"
	"time"
)

const (
	// beatMemory is how many frames the beat is averaged over. More is steadier, and slower to see a drift.
	beatMemory = 90
	// offBeat is the lasting error from which frames have been dropped, or the rate has changed.
	offBeat   = 0.014 // seconds
	driftRate = 0.15  // share of each frame's error in the lasting one
)

// Metronome takes the jitter out of frames' times. A sensor exposes to a steady
// beat, and it is only delivery that wavers; while the head turns, each
// millisecond of that would be a fifth of a degree. The zero Metronome is ready.
type Metronome struct {
	beats            float64 // heard since it last lost the beat
	at, period, lead float64 // seconds
}

// Even returns when a frame would have arrived with its usual delay. Its answers always rise.
func (m *Metronome) Even(arrived time.Duration) time.Duration {
	last, expected := m.at, m.at+m.period
	miss := arrived.Seconds() - expected
	if m.beats >= 2 {
		m.lead += driftRate * (miss - m.lead)
	}
	if math.Abs(m.lead) > offBeat {
		m.beats, m.lead = 0, 0
	}
	// These gains fit a straight line through the beats so far.
	m.beats = min(m.beats+1, beatMemory)
	n := m.beats
	if m.at = expected + 2*(2*n-1)/(n*(n+1))*miss; n > 1 {
		m.period += 6 / (n * (n + 1)) * miss
	}
	m.at = max(m.at, last+1e-3)
	return time.Duration(m.at * float64(time.Second))
}
