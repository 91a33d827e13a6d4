package configs

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// Text returns the settings file that was read, as UTF-8.
func (s *Settings) Text() []byte { return s.text }

// Edit returns a settings file with one key set, and all its other lines as they were.
// The key is as in "camera.mirrored", and the value as TOML writes it.
func Edit(text []byte, name, value string) ([]byte, error) {
	table, last, isInTable := strings.CutLast(name, ".")
	if !isInTable {
		table, last = "", name
	}
	keys, line := keysOf(text), last+" = "+value+"\n"
	if crlf := []byte("\r\n"); bytes.Contains(text, crlf) {
		edited, err := Edit(bytes.ReplaceAll(text, crlf, []byte("\n")), name, value)
		return bytes.ReplaceAll(edited, []byte("\n"), crlf), err
	}
	find := func(name string) int {
		return slices.IndexFunc(keys, func(k key) bool { return strings.EqualFold(k.name, name) })
	}
	var edited []byte
	switch at, under := find(name), find(table); {
	case at >= 0:
		old := keys[at].value
		edited = slices.Concat(text[:old.Offset], []byte(value), text[old.Offset+old.Length:])
	case table == "":
		edited = slices.Concat([]byte(line), text)
	case under >= 0:
		lines := bytes.SplitAfter(append(bytes.Clone(text), '\n'), []byte("\n"))
		edited = bytes.TrimSuffix(slices.Concat(slices.Insert(lines, keys[under].line, []byte(line))...), []byte("\n"))
		edited = append(bytes.TrimRight(edited, "\n"), '\n')
	default:
		edited = slices.Concat(text, []byte("\n["+table+"]\n"+line))
	}
	if toml.NewDecoder(bytes.NewReader(edited)).DisallowUnknownFields().Decode(&Settings{}) != nil {
		return nil, fmt.Errorf("%s cannot be set, since the file has no [%s] line to put it under: write  %s = %s  there yourself", name, table, name, value)
	}
	return edited, nil
}
