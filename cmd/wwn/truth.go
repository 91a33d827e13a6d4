package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"wwn/internal/score"
	"wwn/scene"
	"wwn/sensors"
	"wwn/teacher/protocol"
)

// truthFlags make replay score a run.
type truthFlags struct {
	Truth string         `placeholder:"FILE" help:"Score the run against true boxes: x, y, width and height in pixels, a line for each frame. The score is printed in place of the sights, and the brain file is left as it is."`
	Label protocol.Label `placeholder:"NAME" help:"With --truth, the thing that the boxes are of, if the brain knows several."`
	JSON  bool           `help:"With --truth, print the score as JSON."`
}

// exam scores the frames that have no lesson.
type exam struct {
	truthFlags
	boxes  []scene.Box
	taught map[int64]bool
	tally  score.Tally
	frames int
}

// exam reads the true boxes. A brain that knows nothing and has no lessons gets the first of them as its lesson.
func (f truthFlags) exam(video *sensors.Video, known []string, lessons []protocol.Line) (*exam, []protocol.Line, error) {
	file, err := os.Open(f.Truth)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	e := &exam{truthFlags: f, taught: map[int64]bool{}}
	if e.boxes, err = score.ReadBoxes(file, video.Width, video.Height); err != nil {
		return nil, nil, fmt.Errorf("%s, %w", f.Truth, err)
	}
	if first := slices.IndexFunc(e.boxes, func(b scene.Box) bool { return b.Area() > 0 }); len(known)+len(lessons) == 0 && first >= 0 {
		lesson := protocol.Lesson{Label: cmp.Or(f.Label, "it"), Box: &e.boxes[first],
			Frame: new(protocol.Number(first))}
		lessons = []protocol.Line{{Lesson: lesson}}
	}
	for _, l := range lessons {
		if e.taught[int64(*l.Frame)] = e.taught[int64(*l.Frame)] || l.Teaches(); l.Teaches() && l.Label != "" && !slices.Contains(known, string(l.Label)) {
			known = append(known, string(l.Label))
		}
	}
	if e.tally.Label = f.Label; f.Label == "" && len(known) == 1 {
		e.tally.Label = protocol.Label(known[0])
	}
	switch {
	case len(known) == 0:
		return nil, nil, fmt.Errorf("the brain knows nothing, and %s has no box to teach it", f.Truth)
	case e.tally.Label == "":
		return nil, nil, fmt.Errorf("say with --label which of %q the true boxes are of", known)
	case !slices.Contains(known, string(e.tally.Label)):
		return nil, nil, fmt.Errorf("--label %q is none of the brain's names, %q", string(f.Label), known)
	}
	if astray := score.Astray(e.boxes); astray > len(e.boxes)/4 {
		warn("%d boxes reach well outside the %d x %d frame: are they x, y, width and height, at that size?", astray, video.Width, video.Height)
	}
	return e, lessons, nil
}

func (e *exam) mark(sight protocol.Sight) error {
	if e.frames++; int(sight.Frame) < len(e.boxes) && !e.taught[sight.Frame] {
		e.tally.Add(e.boxes[sight.Frame], sight)
	}
	return nil
}

func (e *exam) report(out io.Writer) error {
	result := e.tally.Score()
	if e.frames != len(e.boxes) {
		warn("the video's frames and the boxes of %s are taken to begin together, but number %d and %d: write NaN, not a blank line, where the thing is absent", e.Truth, e.frames, len(e.boxes))
	}
	if result.Present+result.Absent == 0 {
		return errors.New("no frame was scored: those with a lesson are left out")
	} else if e.JSON {
		return json.NewEncoder(out).Encode(result)
	}
	_, err := fmt.Fprint(out, result)
	return err
}
