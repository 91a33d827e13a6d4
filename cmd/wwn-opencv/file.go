//go:build gocv_specific_modules && gocv_videoio

package main

import (
	"errors"
	"os"
	"path/filepath"

	"gocv.io/x/gocv"
)

// fileAttempts is how many reads in a row must fail before a file is taken to have ended. OpenCV also fails
// at a frame that cannot be decoded, and after each 512 packets of sound, or about 10 seconds,
// that have no frame among them. More attempts get past a longer gap, and take longer to find the true end.
const fileAttempts = 1000

// asFileName returns a path in a form that FFmpeg cannot take for a protocol, as it would "pipe:1.mp4".
// It is not cleaned, since that changes the meaning of ".." after a symbolic link.
func asFileName(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return "." + string(os.PathSeparator) + path
}

func openFile(path string) (*gocv.VideoCapture, error) {
	capture, err := gocv.VideoCaptureFileWithAPI(asFileName(path), gocv.VideoCaptureFFmpeg)
	if err != nil {
		return nil, errors.New("it is not a video that OpenCV can read")
	}
	return capture, nil
}
