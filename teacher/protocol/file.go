package protocol

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MostLessons is the most lessons in one file: nine hours of one on every frame.
const MostLessons = 1_000_000

// Line is a lesson from a file.
type Line struct {
	Lesson
	Number int // from 1
}

// ReadLessons reads a lessons file, which has a lesson with a frame on each
// line, and returns them in the order of their frames.
func ReadLessons(r io.Reader) ([]Line, error) {
	var lines []Line
	text := bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	number := 1
	for ; text.Scan(); number++ {
		data := bytes.TrimSpace(text.Bytes())
		if len(data) == 0 {
			continue
		}
		lesson, err := ParseLesson(data)
		if err == nil {
			err = cmp.Or(
				need(lesson.Frame != nil, `it has no "frame": in a file every lesson names its frame, counting from 0`),
				need(len(lines) < MostLessons, "a file holds a million lessons at most"))
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
		lines = append(lines, Line{lesson, number})
	}
	if errors.Is(text.Err(), bufio.ErrTooLong) {
		return nil, fmt.Errorf("line %d: it is too long: put one lesson on each line", number)
	}
	slices.SortStableFunc(lines, func(a, b Line) int { return cmp.Compare(*a.Frame, *b.Frame) })
	return lines, text.Err()
}
