package agent

import (
	"time"

	"wwn/scene"
	"wwn/teacher/protocol"
)

// healthMemory is how many frames the means of health are over. More is steadier, and slower to show a change.
const healthMemory = 60

// health is how well the engine has lately kept up with its camera.
type health struct {
	began      time.Time // The newest frame arrived then, by the wall clock.
	ticks      int64
	lastNumber int64
	lastTaken  time.Duration

	// These are running means.
	period  float64 // This is the seconds between two of the camera's frames.
	tick    float64 // This is the seconds that a step takes.
	dropped float64 // This is the share of the camera's frames that were never seen.
}

// noteTick notes that the step on a frame has just ended.
func (h *health) noteTick(f *scene.Frame) {
	weight := 1 / float64(min(max(h.ticks, 1), healthMemory))
	if frames := float64(f.Number - h.lastNumber); h.ticks > 0 && frames > 0 {
		period := min((f.Taken-h.lastTaken).Seconds()/frames, 1)
		h.period += weight * (period - h.period)
		h.dropped += weight * ((frames-1)/frames - h.dropped)
	}
	h.tick += weight * (time.Since(h.began).Seconds() - h.tick)
	h.ticks++
	h.lastNumber, h.lastTaken = f.Number, f.Taken
}

func (h *health) tickMS() float64 { return scene.Round(1000 * h.tick) }

// Health implements [protocol.Handler].
func (h handler) Health(c *protocol.Call) error {
	c.Result.Health = &protocol.Health{
		Camera: h.camera.name, Width: h.camera.size.X, Height: h.camera.size.Y,
		Kit:    string(h.steering.gaze.Head().Settings().Kind),
		TickMS: h.health.tickMS(), Ticks: h.health.ticks, Dropped: scene.Round(h.health.dropped),
		Budget: h.memory.Brain.Parameters().Budget,
	}
	if h.health.period > 0 {
		c.Result.Health.Rate = scene.Round(1 / h.health.period)
	}
	return nil
}
