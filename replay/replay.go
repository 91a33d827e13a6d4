// Package replay runs an engine over a recording, as fast as that can be read. It gives the same sights every time.
package replay

import (
	"context"
	"errors"
	"fmt"
	"io"

	"wwn/agent"
	"wwn/agent/background"
	"wwn/scene"
	"wwn/teacher/protocol"
)

// Recording gives frames as fast as they are asked for, and then io.EOF.
type Recording interface{ Read(*scene.Frame) error }

// Replay is an engine that is stepped by a recording.
type Replay struct {
	// Engine may be asked and subscribed to, outside Run.
	Engine *agent.Engine
	// Lessons are each given on the frame that they name, and must be in the order of those.
	Lessons []protocol.Line
	// Saw, if set, gets each frame with its sight. It may neither keep nor change the frame. An error ends the replay.
	Saw func(*scene.Frame, protocol.Sight) error
	// Refused, if set, gets each lesson that was not learned.
	Refused func(protocol.Line, error)
	// Advised, if set, gets each lesson whose new thing may not be found again as it was taught, with what to do.
	Advised func(protocol.Line, string)

	runner *background.Runner
}

// New returns a replay, which must be closed.
func New(o agent.Options) (*Replay, error) {
	runner := background.New()
	o.Background = runner.Go
	engine, err := agent.New(o)
	if err != nil {
		return nil, err
	}
	return &Replay{Engine: engine, runner: runner}, nil
}

// Run plays a recording to its end, or until the context's. When it returns, the engine is not busy.
func (r *Replay) Run(ctx context.Context, video Recording) error {
	if video == nil {
		return errors.New("there is no recording")
	}
	if err := protocol.SortByFrame(r.Lessons); err != nil {
		return err
	}
	defer r.finishSlowWork()
	r.Engine.Start()
	r.runner.FinishWhile(func() bool { return r.Engine.IsBusy() && ctx.Err() == nil })

	f := &scene.Frame{}
	for frames := 0; ctx.Err() == nil; frames++ {
		err := video.Read(f)
		if errors.Is(err, io.EOF) {
			r.refuseLeftovers(frames)
			return nil
		} else if err != nil {
			return err
		}
		f, err = r.step(f)
		if err != nil {
			return err
		}
	}
	return context.Cause(ctx)
}

// step takes the step on one frame, with its lessons, and returns a frame to read the next into.
func (r *Replay) step(f *scene.Frame) (spare *scene.Frame, err error) {
	r.runner.FinishReady()
	spare, err = r.Engine.Receive(f)
	if err != nil {
		return nil, err
	}
	for len(r.Lessons) > 0 && int64(*r.Lessons[0].Frame) <= f.Number {
		line := r.Lessons[0]
		r.Lessons = r.Lessons[1:]
		response, err := r.Engine.Do(protocol.Message{Verb: protocol.VerbLesson, Lesson: line.Lesson})
		r.refuse(line, err)
		if response.Advice != "" && r.Advised != nil {
			r.Advised(line, response.Advice)
		}
	}
	sight, err := r.Engine.Act()
	if err == nil && r.Saw != nil {
		err = r.Saw(f, sight)
	}
	return spare, err
}

func (r *Replay) refuse(line protocol.Line, why error) {
	if why != nil && r.Refused != nil {
		r.Refused(line, why)
	}
}

func (r *Replay) refuseLeftovers(frames int) {
	if len(r.Lessons) > 0 {
		r.refuse(r.Lessons[0], fmt.Errorf("the video ends after %d frames; lessons left over: %d", frames, len(r.Lessons)))
	}
}

// Close saves what was learned, if the engine has a file.
func (r *Replay) Close() error {
	r.finishSlowWork()
	return r.Engine.Close()
}

func (r *Replay) finishSlowWork() {
	r.Engine.Stop()
	r.runner.FinishWhile(r.Engine.IsBusy)
}
