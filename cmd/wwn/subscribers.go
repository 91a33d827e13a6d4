package main

import (
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strings"

	"github.com/schollz/progressbar/v3"

	"wwn/teacher/protocol"
)

// logProblems returns a subscriber that logs each of a robot's problems when it begins, and when it ends.
func logProblems(waitsForCamera bool) protocol.Subscriber {
	var logged []string
	hasSeen := false
	isOf := func(part string) func(string) bool {
		return func(problem string) bool { return strings.HasPrefix(problem, part+": ") }
	}
	logChanges := func(s protocol.State) {
		if s.Blind && !hasSeen && !waitsForCamera {
			return // The robot is about to stop with that error.
		}
		for _, problem := range s.Problems {
			if part, cause, _ := strings.Cut(problem, ": "); !slices.Contains(logged, problem) {
				slog.Warn("not working", "part", part, "cause", cause)
			}
		}
		for _, problem := range logged {
			if part, _, _ := strings.Cut(problem, ": "); !slices.ContainsFunc(s.Problems, isOf(part)) {
				slog.Info("working again", "part", part)
			}
		}
		logged = s.Problems
	}
	return protocol.Subscriber{State: logChanges, Sight: func(protocol.Sight) { hasSeen = true }}
}

// showPhotoProgress returns a subscriber that shows how far a brain has been taught from photos:
// as a bar on a terminal, and otherwise as a line for each quarter. file is the brain's.
func showPhotoProgress(file string) protocol.Subscriber {
	var bar *progressbar.ProgressBar
	quarters := 0
	return protocol.Subscriber{State: func(s protocol.State) {
		if s.Teaching == nil {
			if bar != nil {
				_ = bar.Clear() // A bar that cannot be drawn does no harm.
				fmt.Fprintln(os.Stderr, "wwn: done with the photos")
			}
			bar, quarters = nil, 0
			return
		}
		if bar == nil {
			fmt.Fprintf(os.Stderr, "wwn: teaching the brain from %d photos%s\n", s.Teaching.Total, whyTaught(s, file))
			bar = progress(int64(s.Teaching.Total), "photos", true)
		}
		_ = bar.Set(s.Teaching.Done)
		if done := 4 * s.Teaching.Done / max(s.Teaching.Total, 1); done > quarters && !isTerminal(os.Stderr) {
			quarters = done
			fmt.Fprintf(os.Stderr, "wwn: taught %d of %d photos so far\n", s.Teaching.Done, s.Teaching.Total)
		}
	}}
}

// whyTaught returns the words that explain teaching from photos that nobody has asked for.
func whyTaught(s protocol.State, file string) string {
	isOwnBrain := s.Edits == 0 && len(s.Labels) > 0 && slices.Max(s.Views) == 0
	switch {
	case !isOwnBrain:
		return ""
	case s.Saved == nil:
		return ", since an earlier release saved it"
	}
	return ", since an earlier release saved it; it keeps all but the views that it had taught itself, and a copy of the old file is beside " + file
}
