// Package score measures sights against the true boxes of a video.
package score

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"wwn/scene"
)

// mostBoxes is nine hours of frames.
const mostBoxes = 1_000_000

// ReadBoxes reads a box file as the OTB, VOT and LaSOT benchmarks write them: a line for each frame,
// with x, y, width and height in pixels, or the four corners of a turned box. It returns fractions of
// a frame of the given size. The box is zero where the thing is absent, which NaN or no area marks.
func ReadBoxes(r io.Reader, width, height int) (boxes []scene.Box, err error) {
	text := bufio.NewScanner(transform.NewReader(r, encoding.BOMOverride(transform.Nop)))
	text.Split(scanLines)
	line, largest := 1, 0.0
	for begun := false; text.Scan(); line++ {
		fields := split(text.Text())
		if len(fields) == 0 || isRemark(fields[0]) {
			continue
		}
		heading := !begun && isHeading(fields)
		if begun = true; heading {
			continue
		}
		b, err := parseBox(fields)
		if err == nil && len(boxes) == mostBoxes {
			err = errors.New("a file holds a million boxes at most")
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", line, err)
		}
		w, h := float64(width), float64(height)
		boxes, largest = append(boxes, scene.Box{X: b.X / w, Y: b.Y / h, W: b.W / w, H: b.H / h}), max(largest, b.W, b.H)
	}
	switch {
	case errors.Is(text.Err(), bufio.ErrTooLong):
		return nil, fmt.Errorf("line %d: it is too long: put one box on each line", line)
	case len(boxes) == 0 && text.Err() == nil:
		return nil, errors.New("it has no boxes")
	case largest > 0 && largest <= 1:
		return nil, errors.New("its boxes are fractions of the frame, where pixels are needed")
	}
	return boxes, text.Err()
}

// Astray returns how many boxes have over a tenth of their area outside the frame.
func Astray(boxes []scene.Box) (n int) {
	for _, b := range boxes {
		if b.Intersect(scene.Whole).Area() < 0.9*b.Area() {
			n++
		}
	}
	return n
}

// scanLines is bufio's, and also ends a line at a lone carriage return, as old Macs do.
func scanLines(data []byte, atEOF bool) (int, []byte, error) {
	if i := bytes.IndexAny(data, "\r\n"); i >= 0 && i+1 < len(data) && data[i] == '\r' && data[i+1] != '\n' {
		return i + 1, data[:i], nil
	}
	return bufio.ScanLines(data, atEOF)
}

// split returns a line's fields. Where something else parts them, a comma is a decimal one.
func split(line string) []string {
	by := func(separators string) []string {
		return strings.FieldsFunc(line, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(separators+`;"'[]()`, r) })
	}
	fields := by("")
	if len(fields) < 4 || slices.ContainsFunc(fields, func(f string) bool { return strings.Trim(f, ",") != f || strings.Count(f, ",") > 1 }) {
		if fields = by(","); len(fields) == 0 && strings.ContainsAny(line, ",;") {
			return []string{"nan"} // as a spreadsheet writes them
		}
	}
	for i, f := range fields {
		fields[i] = strings.ReplaceAll(f, ",", ".")
	}
	return fields
}

// cellError is how a spreadsheet writes a cell that it could not work out, such as #DIV/0!.
var cellError = regexp.MustCompile(`^#(N/A|[A-Z/0]+[!?])$`)

// isRemark reports whether a line that begins with a field is a comment, or a spreadsheet's note of its separator.
func isRemark(first string) bool {
	return strings.HasPrefix(first, "#") && !cellError.MatchString(first) || strings.HasPrefix(first, "sep=")
}

func isHeading(fields []string) bool {
	heading := strings.ToLower(strings.Join(fields, " "))
	return slices.Contains([]string{"x y w h", "x y width height", "left top width height"}, heading)
}

func parseBox(fields []string) (b scene.Box, err error) {
	numbers, absent := make([]float64, len(fields)), false
	for i, field := range fields {
		if slices.Contains([]string{"#n/a", "n/a", "na"}, strings.ToLower(field)) {
			field = "nan"
		}
		if numbers[i], err = strconv.ParseFloat(field, 64); err != nil || math.Abs(numbers[i]) > 1e6 {
			return b, fmt.Errorf("%q is not a number of pixels", field)
		}
		absent = absent || math.IsNaN(numbers[i])
	}
	switch n := numbers; {
	case len(n) == 1 && (absent || n[0] == 0):
	case len(n) == 4:
		b = scene.Box{X: n[0], Y: n[1], W: n[2], H: n[3]}
	case len(n) == 8:
		b.X, b.Y = min(n[0], n[2], n[4], n[6]), min(n[1], n[3], n[5], n[7])
		b.W, b.H = max(n[0], n[2], n[4], n[6])-b.X, max(n[1], n[3], n[5], n[7])-b.Y
	default:
		return b, fmt.Errorf("it has %d numbers, where a box has x, y, width and height, or four corners", len(n))
	}
	if absent || b.W <= 0 || b.H <= 0 {
		return scene.Box{}, nil
	}
	return b, nil
}
