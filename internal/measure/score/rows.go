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

// mostRows bounds the memory that a box file takes, and allows nine hours of frames.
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

// scanLines is like [bufio.ScanLines], but also ends a line at a lone carriage return, as old Macs do.
func scanLines(data []byte, atEOF bool) (int, []byte, error) {
	i := bytes.IndexAny(data, "\r\n")
	isLoneReturn := i >= 0 && i+1 < len(data) && data[i] == '\r' && data[i+1] != '\n'
	if isLoneReturn {
		return i + 1, data[:i], nil
	}
	return bufio.ScanLines(data, atEOF)
}

// split returns a line's fields. Where something other than commas parts them, a comma is a decimal point.
func split(line string) []string {
	const separators = `;"'[]()`
	fields := splitAt(line, separators)
	if len(fields) < boxColumns || slices.ContainsFunc(fields, hasSeparatingComma) {
		fields = splitAt(line, separators+",")
	}
	if len(fields) == 0 && strings.ContainsAny(line, ",;") {
		return []string{"nan"} // A spreadsheet writes a row of empty cells as separators alone.
	}
	for i, field := range fields {
		fields[i] = strings.ReplaceAll(field, ",", ".")
	}
	return fields
}

// splitAt splits a line at white space and at any of the separators.
func splitAt(line, separators string) []string {
	return strings.FieldsFunc(line, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(separators, r) })
}

// hasSeparatingComma reports whether a field has a comma that cannot be a decimal point: one at an end, or a second one.
func hasSeparatingComma(field string) bool {
	return strings.Trim(field, ",") != field || strings.Count(field, ",") > 1
}

// cellError is how a spreadsheet writes a cell that it could not work out, such as #DIV/0!.
var cellError = regexp.MustCompile(`^#(N/A|[A-Z/0]+[!?])$`)

// isRemark reports whether a line that begins with a field is a comment, or a spreadsheet's note of its separator.
func isRemark(first string) bool {
	isComment := strings.HasPrefix(first, "#") && !cellError.MatchString(first)
	return isComment || strings.HasPrefix(first, "sep=")
}
