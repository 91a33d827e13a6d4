package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

	"wwn/teacher/client"
	"wwn/teacher/protocol"
)

type teachCommand struct {
	Lessons string `arg:"" help:"Lessons, one JSON object on each line. One with a frame waits for that frame of the robot's."`
	robotFlags
}

func (c *teachCommand) Run(ctx context.Context) error {
	lessons, err := readLessons(c.Lessons)
	if err != nil {
		return err
	}
	robot, err := c.connect(ctx, protocol.Teacher)
	if err != nil {
		return err
	}
	defer robot.Close()
	latest, _ := robot.Await(ctx, 0, func(client.Latest) bool { return true })
	boot := latest.State.Boot // The boot shows a restart, after which revisions begin again.
	revision, refused, err := c.sendLessons(ctx, robot, lessons)
	if err != nil {
		return err
	}
	// savesWithin is how long the robot has to save. A longer wait suits a slower disk, and delays the news of a failure.
	const savesWithin = 30 * time.Second
	latest, saved := robot.Await(ctx, savesWithin, func(l client.Latest) bool {
		return l.State.Boot != boot || l.State.Saved == nil || *l.State.Saved >= revision
	})

	taken := fmt.Sprintf("%d of %d lessons taken", len(lessons)-refused, len(lessons))
	switch {
	case latest.State.Boot != boot:
		return fmt.Errorf("%s, but the robot restarted meanwhile and may have lost some: send them again", taken)
	case !saved:
		return fmt.Errorf("%s, but not saved yet: %q", taken, latest.State.Problems)
	case refused > 0 && lessons[0].Frame != nil:
		return errors.New(taken + `; a lesson without "frame" is for the robot's newest`)
	case refused > 0:
		return errors.New(taken)
	case latest.State.Saved == nil:
		fmt.Fprintln(os.Stderr, taken+"; this robot has no brain file to save them in.")
	default:
		fmt.Fprintln(os.Stderr, taken+" and saved.")
	}
	return nil
}

// sendLessons sends each lesson at its frame. It returns the brain's newest revision, and how many lessons were refused.
func (c *teachCommand) sendLessons(
	ctx context.Context, robot *client.Listener, lessons []protocol.Line,
) (revision int64, refused int, err error) {
	for _, line := range lessons {
		if err := awaitFrame(ctx, robot, line.Frame); err != nil {
			return 0, 0, fmt.Errorf("%s, line %d: %w", c.Lessons, line.Number, err)
		}
		response, err := robot.Teach(ctx, line.Lesson)
		revision = max(revision, response.Revision)
		switch {
		case err != nil && response.Status == "": // The robot did not answer at all.
			return 0, 0, fmt.Errorf("%s, line %d: %w", c.Lessons, line.Number, err)
		case err != nil:
			refused++
			warn("%s, line %d: not learned: %v", c.Lessons, line.Number, err)
		case response.Sight != nil:
			_ = json.NewEncoder(os.Stdout).Encode(response.Sight)
		}
	}
	return revision, refused, nil
}

// awaitFrame waits until the robot reaches a frame, if one is given. It fails only if frames stop coming.
func awaitFrame(ctx context.Context, robot *client.Listener, frame *protocol.Number) error {
	if frame == nil {
		return nil
	}
	newest := int64(-1)
	hasNewFrame := func(l client.Latest) bool { return l.Sight != nil && l.Sight.Frame != newest }
	for newest < int64(*frame) {
		latest, ok := robot.Await(ctx, client.Patience, hasNewFrame)
		if !ok {
			return errors.Join(context.Cause(ctx), errors.New("the robot's frames have stopped"))
		}
		newest = latest.Sight.Frame
	}
	return nil
}
