package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"wwn/internal/measure/score"
	"wwn/sensors"
	"wwn/teacher/protocol"
)

// truthFlags make replay score a run.
type truthFlags struct {
	Truth      string         `placeholder:"FILE" help:"Score the run against true boxes: x, y, width and height in pixels, a line for each frame, with or without the frame's number. The score is printed in place of the sights, and the brain file is left as it is."`
	FirstFrame *uint32        `placeholder:"N" help:"With --truth, the number that the file gives the video's first frame, usually 0 or 1. It is needed only if the file does not show which."`
	Label      protocol.Label `placeholder:"NAME" help:"With --truth, the thing that the boxes are of, if the brain knows several."`
	JSON       bool           `help:"With --truth, print the score as JSON."`
}

// exam scores the frames that have a true box and no lesson.
type exam struct {
	truthFlags
	truth       score.Truth
	numbers     []int64 // numbers holds the file's frame numbers, in rising order.
	firstNumber int64   // firstNumber is the file's number for the video's first frame.
	taught      map[int64]bool
	tally       score.Tally
	frames      int64 // frames counts the video's frames so far.
	unlisted    int64 // unlisted counts the frames so far that the file has no line for.
}

// exam reads the true boxes. A brain that knows nothing and has no lessons gets the first of them as its lesson.
func (f truthFlags) exam(video *sensors.Video, known []string, lessons []protocol.Line) (*exam, []protocol.Line, error) {
	e := &exam{truthFlags: f, taught: map[int64]bool{}}
	err := e.readTruth(video)
	if err != nil {
		return nil, nil, err
	}
	if len(known) == 0 && len(lessons) == 0 {
		lessons = e.firstLesson()
	}
	for _, lesson := range lessons {
		if !lesson.Teaches() {
			continue
		}
		e.taught[int64(*lesson.Frame)] = true
		if lesson.Label != "" && !slices.Contains(known, string(lesson.Label)) {
			known = append(known, string(lesson.Label))
		}
	}
	e.tally.Label, err = f.chooseLabel(known)
	if err != nil {
		return nil, nil, err
	}
	if astray := e.truth.Astray(); astray > len(e.numbers)/4 {
		warn("%d boxes reach well outside the %d x %d frame: are they x, y, width and height, at that size?",
			astray, video.Width, video.Height)
	}
	return e, lessons, nil
}

// readTruth reads the file, and finds its number for the video's first frame.
func (e *exam) readTruth(video *sensors.Video) error {
	file, err := os.Open(e.Truth)
	if err != nil {
		return err
	}
	defer file.Close()
	e.truth, err = score.ReadTruth(file, video.Width, video.Height)
	if err != nil {
		return fmt.Errorf("%s, %w", e.Truth, err)
	}
	e.numbers = slices.Sorted(maps.Keys(e.truth.Boxes))
	lowest := e.numbers[0]
	switch {
	case e.FirstFrame == nil:
		// A file with no frame 0 is taken to count from 1. checkNumbers tests that once the video's length is known.
		e.firstNumber = min(lowest, 1)
	case !e.truth.Numbered:
		return fmt.Errorf("%s has no frame numbers, so leave out --first-frame", e.Truth)
	case lowest < int64(*e.FirstFrame):
		return fmt.Errorf("%s has a frame %d, which comes before --first-frame %d", e.Truth, lowest, *e.FirstFrame)
	default:
		e.firstNumber = int64(*e.FirstFrame)
	}
	return nil
}

// firstLesson returns the first true box as the only lesson, or none if the thing never shows.
func (e *exam) firstLesson() []protocol.Line {
	for _, number := range e.numbers {
		if box := e.truth.Boxes[number]; box.Area() > 0 {
			frame := protocol.Number(number - e.firstNumber)
			return []protocol.Line{{Label: cmp.Or(e.Label, "it"), Box: &box, Frame: &frame}}
		}
	}
	return nil
}

// chooseLabel returns which of the known names the true boxes are of.
func (f truthFlags) chooseLabel(known []string) (protocol.Label, error) {
	switch {
	case len(known) == 0:
		return "", fmt.Errorf("the brain knows nothing, and %s has no box to teach it", f.Truth)
	case f.Label == "" && len(known) == 1:
		return protocol.Label(known[0]), nil
	case f.Label == "":
		return "", fmt.Errorf("say with --label which of %q the true boxes are of", known)
	case !slices.Contains(known, string(f.Label)):
		return "", fmt.Errorf("--label %q is none of the brain's names, %q", string(f.Label), known)
	}
	return f.Label, nil
}

// mark scores the sight of one frame, unless the frame has a lesson or the file has no line for it.
func (e *exam) mark(sight protocol.Sight) error {
	e.frames++
	box, listed := e.truth.Boxes[e.firstNumber+sight.Frame]
	if !listed {
		e.unlisted++
	} else if !e.taught[sight.Frame] {
		e.tally.Add(box, sight)
	}
	return nil
}

// checkNumbers refuses frame numbers that could count from either 0 or 1, and warns of frames or boxes that are left over.
func (e *exam) checkNumbers() error {
	boxes := int64(len(e.numbers))
	if !e.truth.Numbered {
		if e.frames != boxes {
			warn("the video's frames and the boxes of %s are taken to begin together, but number %d and %d: "+
				"write NaN, not a blank line, where the thing is absent", e.Truth, e.frames, boxes)
		}
		return nil
	}
	lowest, highest := e.numbers[0], e.numbers[boxes-1]
	if e.FirstFrame == nil && lowest != 0 && highest != e.frames {
		return fmt.Errorf("%s runs from frame %d to %d and the video has %d frames, so it could count them from 0 or from 1: "+
			"give its number for the video's first frame, as --first-frame 0 or --first-frame 1",
			e.Truth, lowest, highest, e.frames)
	}
	if e.unlisted > 0 {
		warn("%s has no line for %d of the video's %d frames, so they are not scored: write NaN where the thing is absent",
			e.Truth, e.unlisted, e.frames)
	}
	if listed := e.frames - e.unlisted; boxes > listed {
		warn("%s goes on to frame %d, but the video ends at frame %d", e.Truth, highest, e.firstNumber+e.frames-1)
	}
	return nil
}

func (e *exam) report(out io.Writer) error {
	if err := e.checkNumbers(); err != nil {
		return err
	}
	result := e.tally.Score()
	if result.Present+result.Absent == 0 {
		return errors.New("no frame was scored: those with a lesson are left out")
	}
	if e.JSON {
		return json.NewEncoder(out).Encode(result)
	}
	_, err := fmt.Fprint(out, result)
	return err
}
