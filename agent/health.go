package agent

import (
	"errors"
	"time"

	"wwn/scene"
	"wwn/teacher/protocol"
)

// pulse is how well the robot has lately kept up with its camera.
type pulse struct {
	frames, last int64
	taken        time.Duration // the last frame
	period, tick float64       // seconds, for one of the camera's frames and for one step
	dropped      float64       // share of the camera's frames
}

// beat notes a frame, and how long its step took.
func (p *pulse) beat(f *scene.Frame, took time.Duration) {
	const memory = 60 // frames
	rate := 1 / float64(min(max(p.frames, 1), memory))
	if since := float64(f.Number - p.last); p.frames > 0 && since > 0 {
		p.period += rate * (min((f.Taken-p.taken).Seconds()/since, 1) - p.period)
		p.dropped += rate * ((since-1)/since - p.dropped)
	}
	p.tick += rate * (took.Seconds() - p.tick)
	p.frames, p.last, p.taken = p.frames+1, f.Number, f.Taken
}

func (r *Robot) health() *protocol.Health {
	h := &protocol.Health{
		Camera: r.Camera.Source().String(), Width: r.eyes.size.X, Height: r.eyes.size.Y, Kit: string(r.Head.Settings().Kind),
		TickMS: scene.Round(1000 * r.pulse.tick), Dropped: scene.Round(r.pulse.dropped), Ticks: r.pulse.frames, Budget: r.Agent.memory.Brain.Parameters().Budget,
	}
	if r.pulse.period > 0 {
		h.Rate = scene.Round(1 / r.pulse.period)
	}
	return h
}

// cameraWorks refuses what needs frames to arrive.
func (r *Robot) cameraWorks() error {
	if problem := r.problems["camera"]; problem != "" {
		return errors.New("the head waits for the " + problem)
	}
	return nil
}
