//go:build gocv_specific_modules && gocv_videoio

package main

import (
	"cmp"
	"errors"
	"io"
	"os"

	"gocv.io/x/gocv"

	"wwn/scene"
	"wwn/sensors"
	"wwn/sensors/container"
	"wwn/sensors/y4m"
)

type writeCommand struct {
	Codec string `arg:"" help:"The codec's four-character code."`
}

// Run makes the file and then reads it back, because OpenCV reports no failure to write.
func (c writeCommand) Run(file sensors.Source) error {
	path := file.Reveal()
	frames, err := c.encode(path)
	if err != nil {
		return err
	}
	return verify(path, frames)
}

// verify checks that a video file is intact and has the given number of frames. If not, it tries to find the cause.
func verify(path string, frames int) error {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return err
	case info.Mode()&os.ModeNamedPipe != 0: // What went down a pipe cannot be read back.
		return nil
	case !info.Mode().IsRegular():
		return tryToGrow(path)
	case container.Check(path) != nil || countFrames(path) < frames:
		return cmp.Or(tryToGrow(path), errors.New("a part of it is missing: check the disk and its free space"))
	}
	return nil
}

// encode writes the frames on standard input to a file, and returns how many there were.
func (c writeCommand) encode(path string) (frames int, err error) {
	in, err := y4m.NewReader(os.Stdin)
	if err != nil {
		return 0, err
	}
	out, err := gocv.VideoWriterFile(asFileName(path), c.Codec, in.Rate, in.Width, in.Height, true)
	if err != nil || !out.IsOpened() {
		return 0, cmp.Or(tryToGrow(path), errors.New("OpenCV cannot make a video of this kind, size and rate"))
	}
	defer out.Close()
	picture := gocv.NewMat()
	defer picture.Close()
	converter := newColourConverter()
	defer converter.close()
	var frame scene.Frame
	for ; ; frames++ {
		err := in.Read(&frame)
		if errors.Is(err, io.EOF) {
			return frames, nil
		}
		if err != nil {
			return frames, err
		}
		convertErr := converter.fromFrame(&picture, &frame)
		writeErr := out.Write(picture)
		if err := errors.Join(convertErr, writeErr); err != nil {
			return frames, err
		}
	}
}

// countFrames returns how many frames of a file can be read.
func countFrames(path string) (frames int) {
	capture, err := openFile(path)
	if err != nil {
		return 0
	}
	defer capture.Close()
	picture := gocv.NewMat()
	defer picture.Close()
	for capture.Read(&picture) {
		frames++
	}
	return frames
}

// tryToGrow appends to a file that is already spoilt, to learn from the system why it cannot be written.
func tryToGrow(path string) error {
	const trialBytes = 1 << 20
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return errors.Unwrap(err)
	}
	_, err = file.Write(make([]byte, trialBytes))
	closeErr := file.Close()
	return errors.Unwrap(cmp.Or(err, closeErr))
}
