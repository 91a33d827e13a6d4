// Command wwn is a camera robot that learns what you show it, finds it again, and follows it.
package main

import (
	"context"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"
)

type cli struct {
	Demo   demoCommand   `cmd:"" help:"Run the whole robot in a simulated room."`
	Run    runCommand    `cmd:"" help:"Run the robot."`
	Replay replayCommand `cmd:"" help:"Run the brain over a video as fast as it goes, and print a sight for each frame."`
	Paper  paperCommand  `cmd:"" help:"Run the experiment of the WWN-7 paper."`
}

func main() {
	slog.SetDefault(slog.New(slog.NewTextHandler(os.Stderr, nil)))
	slog.SetLogLoggerLevel(slog.LevelDebug) // gobot narrates every step through the log package

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // so that a second signal kills
	if len(os.Args) == 1 {
		os.Args = append(os.Args, "--help")
	}
	command := kong.Parse(&cli{}, kong.Name("wwn"), kong.BindTo(ctx, (*context.Context)(nil)),
		kong.Description("A camera robot that learns what you show it, finds it again, and follows it."))
	command.FatalIfErrorf(command.Run())
}
