package configs

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

// Text returns the settings file that was read, as UTF-8.
func (s *Settings) Text() []byte { return s.text }

// Edit returns a settings file with one key set, and all its other lines as they were.
// The key is as in "camera.mirrored", and the value as TOML writes it.
func Edit(text []byte, name, value string) ([]byte, error) {
	crlf, lf := []byte("\r\n"), []byte("\n")
	if bytes.Contains(text, crlf) {
		edited, err := Edit(bytes.ReplaceAll(text, crlf, lf), name, value)
		return bytes.ReplaceAll(edited, lf, crlf), err
	}
	table, shortName, isInTable := strings.CutLast(name, ".")
	if !isInTable {
		table, shortName = "", name
	}
	line := shortName + " = " + value + "\n"
	keys := keysOf(text)
	existing, hasKey := findKey(keys, name)
	header, hasTable := findKey(keys, table)

	var edited []byte
	switch {
	case hasKey:
		start := existing.value.Offset
		end := start + existing.value.Length
		edited = slices.Concat(text[:start], []byte(value), text[end:])
	case table == "":
		edited = slices.Concat([]byte(line), text)
	case hasTable:
		edited = insertAfter(text, header.line, line)
	default:
		edited = slices.Concat(text, []byte("\n["+table+"]\n"+line))
	}
	if err := decodeStrictly(edited, &Settings{}); err != nil {
		return nil, fmt.Errorf("%s cannot be set, since the file has no [%s] line to put it under: "+
			"write  %s = %s  there yourself", name, table, name, value)
	}
	return edited, nil
}

// insertAfter returns a text with a new line after the one with the given number, counted from 1.
// The result ends in exactly one line break.
func insertAfter(text []byte, lineNumber int, line string) []byte {
	terminated := append(bytes.Clone(text), '\n') // The last line may have had no line break.
	lines := bytes.SplitAfter(terminated, []byte("\n"))
	lines = slices.Insert(lines, lineNumber, []byte(line))
	edited := bytes.TrimRight(slices.Concat(lines...), "\n")
	return append(edited, '\n')
}
