package driver

import (
	"time"

	"wwn/scene"
	"wwn/sensors"
	"wwn/teacher/protocol"
)

// saveEvery is how often what was taught goes to disk.
const saveEvery = time.Second

// run is the one goroutine that touches the engine. A frame's arrival drives it, since a timer would add up to a frame of lag.
func (d *Driver) run() {
	saves := time.NewTicker(saveEvery)
	defer saves.Stop()
	frames := frames{spare: &scene.Frame{}}
	d.engine.Start()
	for {
		var calls <-chan protocol.Call // While this is nil, calls wait.
		if frames.hasHeard && !d.engine.PrefersToWait() {
			calls = d.calls
		}
		select {
		case <-d.stopping:
			return
		case <-d.camera.Ready():
			d.step(&frames)
		case call := <-calls:
			d.engine.Begin(call)
		case done := <-d.runner.Finished():
			done()
		case <-saves.C:
			d.engine.Autosave()
			if d.options.Heartbeat != nil {
				d.options.Heartbeat()
			}
		}
	}
}

// frames is what the loop keeps from one frame to the next.
type frames struct {
	spare    *scene.Frame
	source   sensors.Source
	hasHeard bool // The camera has given a frame, or has failed.
}

// step gives the engine the camera's news.
func (d *Driver) step(frames *frames) {
	f, err := d.camera.Take(frames.spare)
	if f == nil && err == nil {
		return
	}
	if source := d.camera.Source(); source != frames.source {
		frames.source = source
		d.engine.SetCamera(source.String())
	}
	if err == nil {
		frames.spare, err = d.engine.Receive(f)
	}
	if err == nil {
		_, _ = d.engine.Act() // The head's trouble goes into the state.
	} else {
		d.engine.CameraFailed(err)
	}
	if !frames.hasHeard {
		frames.hasHeard = true
		d.firstFrame <- err
	}
}
