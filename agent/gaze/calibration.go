package gaze

import (
	"errors"
	"time"

	"wwn/effectors"
	"wwn/scene"
)

// Calibration is what has been measured of a camera on a head. Its degrees are those
// that the head is told, so servos that turn more or less than they should need nothing else.
type Calibration struct {
	effectors.Wiring
	// Across is the angle that the picture spans, and Stretch how much more a pixel spans down than across.
	Across  scene.Degrees `json:"across"`
	Stretch float64       `json:"stretch"`
	// Latency is the seconds from an order to the first frame that could show it,
	// and Lag those in which a servo covers two thirds of a small step.
	Latency float64 `json:"latency"`
	Lag     float64 `json:"lag"`
	// Slack is the dead band and backlash of pan and tilt together: how far an order must turn back before the head does.
	Slack [2]scene.Degrees `json:"slack"`
}

// Guess is the calibration of a common camera on hobby servos.
var Guess = Calibration{Across: 62, Stretch: 1, Latency: 0.1, Lag: 0.04, Slack: [2]scene.Degrees{0.5, 0.5}}

// These are the limits of a calibration.
const (
	// LongestLatency is the most Latency, in seconds.
	LongestLatency = 0.6
	// MostSlack is the most Slack on either axis.
	MostSlack scene.Degrees = 4
)

// Check reports a calibration that no camera and head could have.
func (c Calibration) Check() error {
	lensFits := c.Across >= 8 && c.Across <= 160 && c.Stretch >= 0.4 && c.Stretch <= 2.5
	timingFits := c.Latency >= 0 && c.Latency <= LongestLatency && c.Lag > 0 && c.Lag <= 0.5
	slackFits := min(c.Slack[0], c.Slack[1]) >= 0 && max(c.Slack[0], c.Slack[1]) <= MostSlack
	if lensFits && timingFits && slackFits {
		return nil
	}
	return errors.New("its figures are not those of a camera on servos")
}

// Lens returns the lens for a frame of the given width over height.
func (c Calibration) Lens(aspect float64) scene.Lens {
	return scene.NewLens(c.Across, aspect/c.Stretch)
}

// Delay returns Latency as a duration.
func (c Calibration) Delay() time.Duration { return time.Duration(c.Latency * float64(time.Second)) }
