package score

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode"

	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// mostRows is nine hours of frames.
const mostRows = 1_000_000

// row is a line of a box file that is neither blank nor a comment.
type row struct {
	line   int
	fields []string
}

func readRows(r io.Reader) (rows []row, err error) {
	text := bufio.NewScanner(transform.NewReader(r, encoding.BOMOverride(transform.Nop)))
	text.Split(scanLines)
	line := 1
	for ; text.Scan(); line++ {
		fields := split(text.Text())
		if len(fields) == 0 || isRemark(fields[0]) {
			continue
		}
		if len(rows) == mostRows {
			return nil, fmt.Errorf("line %d: a file holds a million boxes at most", line)
		}
		rows = append(rows, row{line, fields})
	}
	if errors.Is(text.Err(), bufio.ErrTooLong) {
		return nil, fmt.Errorf("line %d: it is too long: put one box on each line", line)
	}
	return rows, text.Err()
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
