// Package score measures sights against the true boxes of a video.
package score

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"wwn/scene"
)

// Truth is the content of a box file.
type Truth struct {
	// Boxes holds fractions of the frame, by frame number. A box is zero where the thing is absent.
	Boxes map[int64]scene.Box
	// Numbered is set if the numbers are the file's own. Otherwise they count its boxes from 0.
	Numbered bool
}

// ReadTruth reads a box file as the OTB, VOT and LaSOT benchmarks write them: a line for each frame,
// with x, y, width and height in pixels, or the four corners of a turned box. A line may also have its
// frame's number. NaN or no area marks a frame without the thing. The width and height are the frame's.
func ReadTruth(r io.Reader, width, height int) (Truth, error) {
	rows, err := readRows(r)
	if err != nil {
		return Truth{}, err
	}
	columns, rows, err := findLayout(rows)
	if err != nil {
		return Truth{}, err
	}
	truth := Truth{Boxes: map[int64]scene.Box{}, Numbered: columns.numbered}
	w, h := float64(width), float64(height)
	previous, largest := int64(-1), 0.0
	for _, row := range rows {
		if columns.numbered && isEmpty(row.fields) {
			continue
		}
		frame, box, err := columns.parse(row.fields, previous)
		if err != nil {
			return Truth{}, fmt.Errorf("line %d: %w", row.line, err)
		}
		if _, repeated := truth.Boxes[frame]; repeated {
			return Truth{}, fmt.Errorf("line %d: frame %d has a box already: keep the boxes of one thing only", row.line, frame)
		}
		truth.Boxes[frame] = scene.Box{X: box.X / w, Y: box.Y / h, W: box.W / w, H: box.H / h}
		previous = frame
		largest = max(largest, box.W, box.H)
	}
	switch {
	case len(truth.Boxes) == 0:
		return Truth{}, errors.New("it has no boxes")
	case largest > 0 && largest <= 1:
		return Truth{}, errors.New("its boxes are fractions of the frame, where pixels are needed")
	}
	return truth, nil
}

// Astray returns how many boxes have over a tenth of their area outside the frame.
func (t Truth) Astray() (n int) {
	for _, b := range t.Boxes {
		if b.Intersect(scene.Whole).Area() < 0.9*b.Area() {
			n++
		}
	}
	return n
}

// isEmpty reports whether a row holds no number at all.
func isEmpty(fields []string) bool {
	return !slices.ContainsFunc(fields, func(field string) bool { return !isNaN(field) })
}

func isNaN(field string) bool {
	return slices.Contains([]string{"nan", "#n/a", "n/a", "na"}, strings.ToLower(field))
}

// parseBox returns a box in pixels, which is zero if the fields say that the thing is absent.
func parseBox(fields []string) (b scene.Box, err error) {
	n := make([]float64, len(fields))
	for i, field := range fields {
		if isNaN(field) {
			continue
		}
		n[i], err = strconv.ParseFloat(field, 64)
		if err != nil || math.IsNaN(n[i]) || math.Abs(n[i]) > 1e6 {
			return b, fmt.Errorf("%q is not a number of pixels", field)
		}
	}
	switch {
	case len(n) == 0, len(n) == 1 && n[0] == 0:
	case len(n) == boxColumns:
		b = scene.Box{X: n[0], Y: n[1], W: n[2], H: n[3]}
	case len(n) == cornerColumns:
		b.X, b.Y = min(n[0], n[2], n[4], n[6]), min(n[1], n[3], n[5], n[7])
		b.W, b.H = max(n[0], n[2], n[4], n[6])-b.X, max(n[1], n[3], n[5], n[7])-b.Y
	default:
		return b, fmt.Errorf("it has %d numbers for its box, which needs x, y, width and height, or four corners", len(n))
	}
	if slices.ContainsFunc(fields, isNaN) || b.W <= 0 || b.H <= 0 {
		return scene.Box{}, nil
	}
	return b, nil
}
