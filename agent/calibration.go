package agent

import (
	"encoding/json"
	"fmt"
	"image"

	"wwn/agent/calibrate"
	"wwn/agent/gaze"
	"wwn/scene"
	"wwn/sensors"
	"wwn/teacher/link"
	"wwn/teacher/protocol"
)

// Calibrations says where a robot keeps what it measures of its camera and head.
type Calibrations struct {
	File string // empty keeps nothing
	// Of describes the settings that would make a calibration wrong if they changed.
	Of string
}

// eyes is the camera that frames are coming from.
type eyes struct {
	source sensors.Source
	size   image.Point
}

func (r *Robot) calibrationOf() string {
	return fmt.Sprintf("%s; %s at %d x %d", r.Calibrations.Of, r.eyes.source, r.eyes.size.X, r.eyes.size.Y)
}

// recognise takes up the calibration of a frame's camera, if that has changed. Real servos do not follow without one.
func (r *Robot) recognise(f *scene.Frame) {
	now, a := eyes{r.Camera.Source(), f.Rect.Size()}, r.Agent
	if now == r.eyes {
		return
	}
	if r.eyes = now; !r.Head.Moves() || r.Calibrations.File == "" {
		return
	}
	c, err := calibrate.Load(r.Calibrations.File, r.calibrationOf())
	a.gaze.Calibrate(c)
	if a.unsure = err != nil && r.Head.Settings().Kind.IsReal(); !a.unsure {
		err = nil
	}
	r.report("calibration", err)
}

// calibrate starts a calibration, which answers the message when it ends.
func (r *Robot) calibrate(m link.Message) {
	err := r.cameraWorks()
	if err == nil {
		err = r.Agent.Calibrate()
	}
	if err != nil {
		r.respond(m, protocol.Response{}, err)
		return
	}
	r.calibrator = &m
	r.announce()
}

// solve has the other goroutine work out a calibration whose run is over.
func (r *Robot) solve() {
	run, asked := r.Agent.Measured(), r.calibrator
	if run == nil || r.solving == run || len(r.chores) == mostChores {
		return
	}
	r.solving = run
	file, of := r.Calibrations.File, r.calibrationOf()
	r.chores <- func() {
		c, err := run.Solve()
		r.finished <- func() {
			if r.solving = nil; r.calibrator != asked { // it was broken off meanwhile
				return
			}
			if err == nil && file != "" {
				if err = calibrate.Save(file, of, c); err != nil {
					err = fmt.Errorf("it was measured, but could not be saved: %w", err)
				}
			}
			r.endCalibration(c, err)
		}
	}
}

// breakOff ends a calibration, if one is under way and there is a reason.
func (r *Robot) breakOff(why error) {
	if why != nil && r.calibrator != nil {
		r.endCalibration(gaze.Guess, why)
	}
}

func (r *Robot) endCalibration(c gaze.Calibration, err error) {
	m, response := *r.calibrator, r.calibrator.Answer(err)
	if r.calibrator = nil; err != nil {
		r.Agent.EndCalibration(nil)
	} else {
		r.Agent.EndCalibration(&c)
		r.report("calibration", nil)
		response.Report = calibrate.Report(c)
		response.Calibration, _ = json.Marshal(c) // Solve has checked its numbers
	}
	r.announce()
	r.Link.Respond(m, response)
}
