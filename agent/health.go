package agent

import (
	"time"

	"wwn/scene"
	"wwn/teacher/protocol"
)

// averagingTicks is about how many ticks the health figures are averaged over. More is steadier, and slower to show a change.
const averagingTicks = 60

// health measures how well the engine keeps up with its camera. A tick is the work on one frame that the brain sees.
type health struct {
	tickBegan time.Time // Receive sets this, by the wall clock.
	tickCount int64

	// These are the number and the timestamp of the last frame that had a tick.
	previousNumber    int64
	previousTimestamp time.Duration

	// These are running averages.
	framePeriodSeconds float64
	tickSeconds        float64
	framesPerTick      float64 // This is above 1 if frames come while the engine is busy, and are dropped.
}

// noteTick notes that the tick on a frame has just ended.
func (h *health) noteTick(f *scene.Frame) {
	// Until there are enough ticks, each counts equally. The second replaces the first, which is slow and has no frame before it.
	weight := 1 / float64(min(max(h.tickCount, 1), averagingTicks))
	average := func(mean *float64, sample float64) { *mean += weight * (sample - *mean) }

	average(&h.tickSeconds, time.Since(h.tickBegan).Seconds())
	if h.tickCount > 0 {
		const longestPeriod = 1 // A longer gap, in seconds, is an outage and not the camera's rate.
		framesSince := float64(f.Number - h.previousNumber)
		secondsSince := (f.Taken - h.previousTimestamp).Seconds()
		average(&h.framePeriodSeconds, min(secondsSince/framesSince, longestPeriod))
		average(&h.framesPerTick, framesSince)
	}
	h.tickCount++
	h.previousNumber, h.previousTimestamp = f.Number, f.Taken
}

// noteSkipped notes a frame that was kept from the brain on purpose, and so does not count as dropped.
func (h *health) noteSkipped(f *scene.Frame) {
	h.previousNumber, h.previousTimestamp = f.Number, f.Taken
}

func (h *health) tickMS() float64 { return scene.Round(1000 * h.tickSeconds) }

// Health implements [protocol.Handler].
func (h handler) Health(c *protocol.Call) error {
	measured := &h.health
	report := &protocol.Health{
		Camera: h.camera.name, Width: h.camera.size.X, Height: h.camera.size.Y,
		Kit:    string(h.steering.gaze.Head().Settings().Kind), // A kit is a make of pan/tilt head.
		Budget: h.memory.Brain.Parameters().Budget,
		TickMS: measured.tickMS(), Ticks: measured.tickCount,
	}
	if measured.tickCount > 1 {
		report.Rate = scene.Round(1 / measured.framePeriodSeconds)
		report.Dropped = scene.Round(1 - 1/measured.framesPerTick)
	}
	c.Result.Health = report
	return nil
}
