//go:build gocv_specific_modules && gocv_videoio

// Command wwn-opencv does for wwn all that needs OpenCV. It turns a camera,
// stream or video file into y4m on standard output, and y4m on standard input
// into a video file.
package main

import (
	"os"
	"os/signal"

	"github.com/alecthomas/kong"

	"wwn/sensors"
)

type cli struct {
	Subject sensors.Source `env:"${subject}" required:"" help:"The camera, stream or file."`

	Read  readCommand  `cmd:"" help:"Write the subject's frames to standard output."`
	Write writeCommand `cmd:"" help:"Make the subject from the frames on standard input."`
}

func main() {
	signal.Ignore(os.Interrupt) // A terminal's Ctrl-C is for wwn, which then ends this process.
	// With either of these set, OpenCV would print FFmpeg's log among the frames, and not on standard error.
	_ = os.Unsetenv("OPENCV_FFMPEG_DEBUG")
	_ = os.Unsetenv("OPENCV_FFMPEG_LOGLEVEL")
	var args cli
	command := kong.Parse(&args,
		kong.Name(sensors.HelperName),
		kong.Vars{"subject": sensors.HelperSubject},
		kong.Description("The helper that wwn starts for all that needs OpenCV."),
	)
	err := command.Run(args.Subject)
	command.FatalIfErrorf(err)
}
