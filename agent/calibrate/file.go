package calibrate

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"wwn/agent/gaze"
	"wwn/internal/atomicfile"
)

// ErrNeeded reports a camera and head that have not been measured.
var ErrNeeded = errors.New("the head is not calibrated, so it does not follow: " +
	"press Calibrate on the owner's page, or run wwn calibrate")

// saved is a calibration file.
type saved struct {
	// Of describes the camera and head that were measured, so that others do not inherit their signs.
	Of string `json:"of"`
	gaze.Calibration
}

// Save keeps the calibration of a described camera and head.
func Save(path, of string, c gaze.Calibration) error {
	text, err := json.MarshalIndent(saved{of, c}, "", "  ")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomicfile.Write(path, append(text, '\n'))
}

// Load returns the calibration that was saved for the same description. Any error is also ErrNeeded.
func Load(path, of string) (gaze.Calibration, error) {
	c, err := read(path, of)
	if errors.Is(err, fs.ErrNotExist) {
		return gaze.Guess, ErrNeeded
	}
	if err != nil {
		return gaze.Guess, fmt.Errorf("%w (%w)", ErrNeeded, err)
	}
	c.Measured = true
	return c, nil
}

// read returns the calibration in a file, if it is sound and was saved for the same description.
func read(path, of string) (gaze.Calibration, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return gaze.Calibration{}, err
	}
	var file saved
	if json.Unmarshal(text, &file) != nil || file.Check() != nil {
		return gaze.Calibration{}, fmt.Errorf("%s is damaged", path)
	}
	if file.Of != of {
		return gaze.Calibration{}, errors.New("the camera or the kit has changed")
	}
	return file.Calibration, nil
}

// Report says what was measured, in words.
func Report(c gaze.Calibration) string {
	report := fmt.Sprintf("The picture is %.0f° across and %.0f ms late. "+
		"The servos lag by %.0f ms, with %.1f° of slack in pan and %.1f° in tilt.",
		c.Across, 1000*c.Latency, 1000*c.Lag, c.Slack[0], c.Slack[1])
	if c.Swapped {
		report += " Pan and tilt are swapped, so both keep to the travel that both allow: " +
			"for all of it, swap the plugs and calibrate again."
	}
	return report
}
