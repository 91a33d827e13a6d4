package sensors

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
)

// usbCameras matches the picture node of each USB camera. A Pi also has a dozen
// /dev/video nodes that are codecs and raw receivers, and their numbers move.
var usbCameras = "/dev/v4l/by-id/usb-*-video-index0"

// findCamera returns the camera that Auto stands for just now.
func findCamera(ctx context.Context) (Source, error) {
	ribbons, err := listRibbons(ctx)
	if len(ribbons) > 0 {
		return Ribbon, nil
	}
	usb, _ := filepath.Glob(usbCameras) // Glob fails only on a bad pattern.
	if len(usb) > 0 {
		return NewSource(usb[0]), nil
	}
	if errors.Is(err, errNoRpicam) {
		return Source{}, fmt.Errorf("none found: plug in a USB camera, or give a file or stream as camera.source; %w", err)
	}
	return Source{}, errors.Join(errors.New("none found: plug in a USB camera, or switch off and "+checkRibbon), err)
}
