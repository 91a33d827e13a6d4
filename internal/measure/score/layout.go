package score

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"wwn/scene"
)

const (
	boxColumns    = 4 // A box takes a column each for x, y, width and height.
	cornerColumns = 8 // A turned box takes an x and a y for each of four corners.
)

// usualOrder is the order of the columns in a file with frame numbers and no heading.
var usualOrder = []string{"frame", "x", "y", "width", "height"}

var (
	// synonyms are other names that a heading may give the columns.
	synonyms = map[string]string{"index": "frame", "left": "x", "top": "y", "w": "width", "h": "height"}
	// frameName matches the longer names of the frame column, such as "frame no." and "frame_id".
	frameName = regexp.MustCompile(`frame[ _-]?(number|num|no\.?|nr|index|idx|id|#)`)
	// pixelUnit matches the unit that may follow a column's name.
	pixelUnit = regexp.MustCompile(`[ _](pixels|px)\b`)
)

// layout says what the columns of a box file hold.
type layout struct {
	numbered bool     // One column holds frame numbers.
	heading  []string // The heading, if the file has one, holds the columns' usual names in the file's order.
}

// findLayout returns a file's layout, and its rows without the heading.
func findLayout(rows []row) (l layout, body []row, err error) {
	if len(rows) > 0 {
		l.heading, err = parseHeading(rows[0].fields)
		if err != nil {
			return l, nil, fmt.Errorf("line %d: %w", rows[0].line, err)
		}
	}
	if l.heading != nil {
		rows = rows[1:]
	}
	l.numbered = slices.Contains(l.heading, "frame")
	firstBox := slices.IndexFunc(rows, func(r row) bool { return len(r.fields) >= boxColumns })
	if firstBox >= 0 {
		columns := len(rows[firstBox].fields)
		l.numbered = l.numbered || columns == 1+boxColumns || columns == 1+cornerColumns
	}
	if l.heading == nil && !l.numbered && countsFrames(rows) {
		return l, nil, errors.New("its first column counts frames, which leaves too few for a box: " +
			"add the missing column, or the heading x,y,width,height if there is none missing")
	}
	return l, rows, nil
}

// countsFrames reports whether the first column goes up in ones from 0 or 1, for longer than an x would by chance.
func countsFrames(rows []row) bool {
	const fewestRows = 5
	if len(rows) < fewestRows {
		return false
	}
	first := 0
	if rows[0].fields[0] == "1" {
		first = 1
	}
	for i, r := range rows {
		if r.fields[0] != strconv.Itoa(first+i) {
			return false
		}
	}
	return true
}

// parseHeading returns the usual names of a heading's columns, or nil if the fields are no heading.
func parseHeading(fields []string) (names []string, err error) {
	if slices.ContainsFunc(fields, isNumber) || isEmpty(fields) {
		return nil, nil
	}
	text := strings.ToLower(strings.Join(fields, " "))
	text = frameName.ReplaceAllString(text, "frame")
	text = pixelUnit.ReplaceAllString(text, "")
	const advice = "the first line must be a box, or a heading of x, y, width, height and perhaps frame, with no other column"
	for name := range strings.FieldsSeq(text) {
		if usual, found := synonyms[name]; found {
			name = usual
		}
		if !slices.Contains(usualOrder, name) || slices.Contains(names, name) {
			return nil, fmt.Errorf("%q was not expected: %s", name, advice)
		}
		names = append(names, name)
	}
	for _, name := range usualOrder[1:] {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("%q is missing: %s", name, advice)
		}
	}
	return names, nil
}

func isNumber(field string) bool {
	_, err := strconv.ParseFloat(field, 64)
	return err == nil
}

// parse returns a row's frame number and its box in pixels, given the number of the row before.
func (l layout) parse(fields []string, previous int64) (frame int64, box scene.Box, err error) {
	fields = l.inUsualOrder(fields)
	frame = previous + 1
	if l.numbered {
		frame, err = l.parseFrame(fields[0], previous)
		if err != nil {
			return 0, box, err
		}
		fields = fields[1:]
	}
	box, err = parseBox(fields)
	return frame, box, err
}

// inUsualOrder sorts a row's fields by their names in the heading. Those at the start that have no name stay there.
func (l layout) inUsualOrder(fields []string) []string {
	unnamed := len(fields) - len(l.heading)
	if unnamed < 0 {
		return fields
	}
	sorted := slices.Clone(fields[:unnamed])
	for _, name := range usualOrder {
		if column := slices.Index(l.heading, name); column >= 0 {
			sorted = append(sorted, fields[unnamed+column])
		}
	}
	return sorted
}

// parseFrame reads a frame number. A column that no heading calls "frame" must rise, since it might hold a class or an x.
func (l layout) parseFrame(field string, previous int64) (int64, error) {
	number, err := strconv.ParseFloat(field, 64)
	if err != nil || number != math.Trunc(number) || number < 0 || number > math.MaxInt32 {
		return 0, fmt.Errorf("%q is not a frame number, which is a whole number from 0 up", field)
	}
	frame := int64(number)
	if frame <= previous && !slices.Contains(l.heading, "frame") {
		return 0, fmt.Errorf("the first column is taken for frame numbers, but %d follows %d: "+
			"name the columns in a heading, such as frame,x,y,width,height, and remove any others", frame, previous)
	}
	return frame, nil
}
