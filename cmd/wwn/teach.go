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
	boot := latest.State.Boot // revisions begin again at a restart
	var revision int64
	refused := 0
	for _, l := range lessons {
		if err := awaitFrame(ctx, robot, l.Frame); err != nil {
			return fmt.Errorf("%s, line %d: %w", c.Lessons, l.Number, err)
		}
		response, err := robot.Teach(ctx, l.Lesson)
		switch revision = max(revision, response.Revision); {
		case err != nil && response.Status == "":
			return fmt.Errorf("%s, line %d: %w", c.Lessons, l.Number, err)
		case err != nil:
			refused++
			warn("%s, line %d: not learned: %v", c.Lessons, l.Number, err)
		case response.Sight != nil:
			_ = json.NewEncoder(os.Stdout).Encode(response.Sight)
		}
	}
	latest, saved := robot.Await(ctx, 30*time.Second, func(l client.Latest) bool {
		return l.State.Boot != boot || l.State.Saved == nil || *l.State.Saved >= revision
	})
	switch taken := fmt.Sprintf("%d of %d lessons taken", len(lessons)-refused, len(lessons)); {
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

// awaitFrame waits for as long as frames keep coming.
func awaitFrame(ctx context.Context, robot *client.Listener, frame *protocol.Number) error {
	for newest := int64(-1); frame != nil && newest < int64(*frame); {
		latest, ok := robot.Await(ctx, client.Patience, func(l client.Latest) bool { return l.Sight != nil && l.Sight.Frame != newest })
		if !ok {
			return errors.Join(context.Cause(ctx), errors.New("the robot's frames have stopped"))
		}
		newest = latest.Sight.Frame
	}
	return nil
}
