package agent

import (
	"context"
	"errors"
	"fmt"
	"io"

	"wwn/scene"
	"wwn/teacher/protocol"
)

// Recording gives frames as fast as they are asked for, and then io.EOF.
type Recording interface{ Read(*scene.Frame) error }

// Replay takes the step for each frame of a recording, with the lessons that name it.
type Replay struct {
	Agent   *Agent
	Lessons []protocol.Line // in the order of their frames
	// Saw gets each frame with its sight. It may not keep or change the frame.
	Saw func(*scene.Frame, protocol.Sight) error
	// Refused gets each lesson that was not learned.
	Refused func(protocol.Line, error)
}

// Run plays a recording to its end, or until the context's.
func (r Replay) Run(ctx context.Context, video Recording) error {
	lessons, frames := r.Lessons, 0
	for f := (&scene.Frame{}); ctx.Err() == nil; frames++ {
		if err := video.Read(f); errors.Is(err, io.EOF) {
			if len(lessons) > 0 {
				r.Refused(lessons[0], fmt.Errorf("the video ends after %d frames; lessons left over: %d", frames, len(lessons)))
			}
			return nil
		} else if err != nil {
			return err
		}
		spare := r.Agent.Receive(f)
		for ; len(lessons) > 0 && int64(*lessons[0].Frame) <= f.Number; lessons = lessons[1:] {
			if _, err := r.Agent.Hear(lessons[0].Lesson); err != nil {
				r.Refused(lessons[0], err)
			}
		}
		sight, err := r.Agent.Act()
		if err = errors.Join(err, r.Saw(f, sight)); err != nil {
			return err
		}
		f = spare
	}
	return context.Cause(ctx)
}

// Learned reports whether the agent has learned anything that lasts.
func (a *Agent) Learned() bool { return a.revision+a.selfTaught > 0 }
