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
	Number int // Number is the line's place in the file, counting from 1.
}

// ReadLessons reads a lessons file, which has a lesson on each line.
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
			err = need(len(lines) < MostLessons, "a file holds a million lessons at most")
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
		lines = append(lines, Line{lesson, number})
	}
	if errors.Is(text.Err(), bufio.ErrTooLong) {
		return nil, fmt.Errorf("line %d: it is too long: put one lesson on each line", number)
	}
	return lines, text.Err()
}

// SortByFrame puts lessons in the order of their frames, which each must name.
func SortByFrame(lines []Line) error {
	if i := slices.IndexFunc(lines, func(l Line) bool { return l.Frame == nil }); i >= 0 {
		return fmt.Errorf(`line %d: it has no "frame": for a video every lesson names its frame, counting from 0`,
			lines[i].Number)
	}
	slices.SortStableFunc(lines, func(a, b Line) int { return cmp.Compare(*a.Frame, *b.Frame) })
	return nil
}
