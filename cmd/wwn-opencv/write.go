//go:build gocv_specific_modules && gocv_videoio

package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"gocv.io/x/gocv"

	"wwn/scene"
	"wwn/sensors"
	"wwn/sensors/y4m"
)

// codecs gives each kind of file a codec that every build of OpenCV has.
var codecs = map[string]string{".mp4": "mp4v", ".mov": "mp4v", ".mkv": "mp4v", ".avi": "MJPG"}

type writeCommand struct{}

func (writeCommand) Run(file sensors.Source) error {
	path, err := filepath.Abs(file.Reveal())
	if err != nil {
		return err
	}
	codec, ok := codecs[strings.ToLower(filepath.Ext(path))]
	if !ok {
		return fmt.Errorf("%s: a video's name must end in .y4m, .mp4, .mov, .mkv or .avi", file)
	}
	in, err := y4m.NewReader(os.Stdin)
	if err != nil {
		return err
	}
	out, err := gocv.VideoWriterFile(path, codec, in.Rate, in.Width, in.Height, true)
	if err != nil || !out.IsOpened() {
		return fmt.Errorf("%s cannot be created: check that its folder exists and can be written", file)
	}
	defer out.Close()
	picture, colours := gocv.NewMat(), newColours()
	defer picture.Close()
	defer colours.close()
	var f scene.Frame
	for err == nil {
		if err = in.Read(&f); err == nil {
			err = errors.Join(colours.fromFrame(&picture, &f), out.Write(picture))
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
