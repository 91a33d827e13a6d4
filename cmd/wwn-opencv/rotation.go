//go:build gocv_specific_modules && gocv_videoio

package main

import (
	"strings"

	"gocv.io/x/gocv"
)

// These are OpenCV's CAP_PROP_ORIENTATION_META and CAP_PROP_ORIENTATION_AUTO, which gocv has no names for.
const (
	propOrientationMeta = 48
	propOrientationAuto = 49
)

// rotations has OpenCV's name for each clockwise turn, in degrees.
var rotations = map[int]gocv.RotateFlag{
	90:  gocv.Rotate90Clockwise,
	180: gocv.Rotate180Clockwise,
	270: gocv.Rotate90CounterClockwise,
}

// takeOverRotation stops OpenCV from turning a video's frames, and returns the clockwise degrees that its tag asks for.
// Left to itself, OpenCV 4.6 turns them the wrong way, and 4.11 does not turn them.
func takeOverRotation(capture *gocv.VideoCapture) int {
	capture.Set(propOrientationAuto, 0)
	degrees := int(capture.Get(propOrientationMeta))
	if strings.HasPrefix(gocv.OpenCVVersion(), "4.6.") { // This release alone counts anticlockwise.
		degrees = -degrees
	}
	return (degrees + 360) % 360
}

// rotate turns a picture clockwise, if the degrees are a quarter, a half or three quarters of a turn.
func rotate(picture *gocv.Mat, degrees int) error {
	rotation, needed := rotations[degrees]
	if !needed {
		return nil
	}
	return gocv.Rotate(*picture, picture, rotation)
}
