package sensors

import (
	"math"
	"time"
)

const (
	// fitFrames is how many frames the period is averaged over. More is steadier, and slower to see a drift.
	fitFrames = 90
	// maxDrift is the lasting error, in seconds, beyond which frames are taken to have been dropped or the rate to have changed.
	// Less notices that sooner, and mistakes more jitter for it.
	maxDrift = 0.014
	// driftGain is the share of each frame's error in the lasting one. More reacts sooner, and lets in more jitter.
	driftGain = 0.15
	// minInterval is the least time between two answers, in seconds. It keeps them rising.
	minInterval = 1e-3
)

// Metronome takes the jitter out of frames' times, with an alpha-beta filter. A sensor
// exposes at a steady rate, and it is only delivery that wavers; while the head turns, each
// millisecond of that would be a fifth of a degree. The zero Metronome is ready.
type Metronome struct {
	frames   float64 // frames counts those since the fit last started again, up to fitFrames.
	estimate float64 // estimate is the smoothed time of the latest frame, in seconds.
	period   float64 // period is the seconds from one frame to the next.
	drift    float64 // drift is the lasting error: a moving average of the residuals, in seconds.
}

// Even returns when a frame would have arrived with its usual delay. Its answers always rise.
func (m *Metronome) Even(arrived time.Duration) time.Duration {
	previous := m.estimate
	predicted := previous + m.period
	residual := arrived.Seconds() - predicted
	if m.frames >= 2 { // It takes two frames to know a period.
		m.drift += driftGain * (residual - m.drift)
	}
	if math.Abs(m.drift) > maxDrift {
		m.frames = 0
		m.drift = 0
	}
	m.frames = min(m.frames+1, fitFrames)

	// These gains fit a straight line through the arrivals so far.
	n := m.frames
	alpha := 2 * (2*n - 1) / (n * (n + 1))
	beta := 6 / (n * (n + 1))
	m.estimate = max(predicted+alpha*residual, previous+minInterval)
	if n > 1 {
		m.period += beta * residual
	}
	return time.Duration(m.estimate * float64(time.Second))
}
