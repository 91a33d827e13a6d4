//go:build gocv_specific_modules && gocv_videoio

package main

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"

	"gocv.io/x/gocv"

	"wwn/scene"
	"wwn/sensors"
	"wwn/sensors/y4m"
)

// OpenCV's CAP_PROP_OPEN_TIMEOUT_MSEC and CAP_PROP_READ_TIMEOUT_MSEC, which
// gocv has no names for. Without them a stalled stream blocks for 30 seconds.
const openTimeout, readTimeout = 53, 54

// largestPlain is the widest picture that USB 2 carries uncompressed at 30 frames a second.
const largestPlain = 640

type readCommand struct {
	Width  int     `arg:"" help:"Pixels across to ask of a camera."`
	Height int     `arg:"" help:"Pixels down to ask of a camera."`
	Rate   float64 `arg:"" help:"Frames a second to ask of a camera."`
}

func (c readCommand) Run(source sensors.Source) error {
	capture, err := c.open(source)
	if err != nil {
		return err
	}
	defer capture.Close()
	rate := capture.Get(gocv.VideoCaptureFPS)
	if !(rate >= y4m.SlowestRate && rate <= y4m.FastestRate) {
		rate = y4m.UsualRate
	}
	out, picture, colours := y4m.NewWriter(os.Stdout, rate), gocv.NewMat(), newColours()
	defer picture.Close()
	defer colours.close()
	var f scene.Frame
	for capture.Read(&picture) && !picture.Empty() { // OpenCV does not tell an end from a failure
		if err := colours.toFrame(&f, picture); err != nil {
			return err
		}
		if err := out.Write(&f); err != nil {
			return err
		}
	}
	return nil
}

func (c readCommand) open(source sensors.Source) (*gocv.VideoCapture, error) {
	switch {
	case source.IsStream():
		capture, err := gocv.VideoCaptureFileWithAPIParams(source.Reveal(), gocv.VideoCaptureFFmpeg,
			[]gocv.VideoCaptureProperties{openTimeout, 10_000, readTimeout, 3_000})
		return capture, reason(err, "the stream does not open: check its address, user and password")
	case source.IsFile():
		path, err := filepath.Abs(source.Reveal()) // so that no name is taken for a protocol
		if err != nil {
			return nil, err
		}
		capture, err := gocv.VideoCaptureFileWithAPI(path, gocv.VideoCaptureFFmpeg)
		return capture, reason(err, "it is not a video that OpenCV can read")
	}
	capture, err := openDevice(source.Reveal())
	if err != nil {
		return nil, errors.New("no USB camera answers there: check that it is plugged in and free, and that you are in the video group")
	}
	if c.Width > largestPlain {
		capture.Set(gocv.VideoCaptureFOURCC, capture.ToCodec("MJPG"))
	}
	capture.Set(gocv.VideoCaptureFrameWidth, float64(c.Width))
	capture.Set(gocv.VideoCaptureFrameHeight, float64(c.Height))
	capture.Set(gocv.VideoCaptureFPS, c.Rate)
	return capture, nil
}

func openDevice(name string) (*gocv.VideoCapture, error) {
	if number, err := strconv.Atoi(name); err == nil {
		// Left to choose, OpenCV tries GStreamer first, which treats size, rate and format differently.
		return gocv.VideoCaptureDeviceWithAPI(number, gocv.VideoCaptureV4L2)
	}
	return gocv.VideoCaptureFileWithAPI(name, gocv.VideoCaptureV4L2)
}

// reason replaces an error of gocv's, which quotes a URL with its password and gives no cause.
func reason(err error, words string) error {
	if err != nil {
		return errors.New(words)
	}
	return nil
}
