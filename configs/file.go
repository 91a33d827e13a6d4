package configs

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"wwn/sensors"
)

// largestFile is hundreds of times the size of a file that sets everything.
const largestFile = 1 << 20

// Read sets what a file sets. Errors name the line and the key.
func (s *Settings) Read(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	text, err := io.ReadAll(transform.NewReader(io.LimitReader(file, largestFile+1), unicode.BOMOverride(transform.Nop)))
	if read, _ := file.Seek(0, io.SeekCurrent); err == nil && max(read, int64(len(text))) > largestFile {
		err = fmt.Errorf("%s is over a megabyte, so it is not a settings file", path)
	}
	if err != nil {
		return err
	}
	return s.Parse(path, text)
}

// Parse sets what the UTF-8 text of a file sets.
func (s *Settings) Parse(path string, text []byte) error {
	before := *s
	if err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(s); err != nil {
		return explain(path, text, err)
	}
	s.text = text
	s.UseKit(s.Head.Kind)
	if s.Brain.File != before.Brain.File {
		s.Brain.File = beside(path, s.Brain.File)
	}
	if s.Camera.Source != before.Camera.Source {
		s.Camera.Source = sourceBeside(path, s.Camera.Source)
	}
	var errs []error
	keys := keysOf(text)
	for _, f := range s.faults() {
		i := slices.IndexFunc(keys, func(k key) bool { return strings.EqualFold(k.name, f.key) })
		errs = append(errs, located(path, keys[max(i, 0)].line, f.key, f.reason))
	}
	return errors.Join(errs...)
}

// beside resolves a path that a settings file gives, so that it means the same wherever wwn is started.
func beside(settings, path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(settings), path)
}

// sourceBeside resolves the path in a source that names a video file.
func sourceBeside(settings string, source sensors.Source) sensors.Source {
	if film, simulated := source.After(sensors.Simulated); simulated && film != "" {
		return sensors.NewSource(sensors.Simulated.Reveal() + ":" + beside(settings, film))
	}
	resolved := sensors.NewSource(beside(settings, source.Reveal()))
	// Resolving tidies a path, after which a mistyped URL might no longer be known for one.
	if !source.IsFile() || source.MayHoldPassword() != resolved.MayHoldPassword() {
		return source
	}
	return resolved
}

func located(path string, line int, key, reason string) error {
	if key != "" {
		reason = key + ": " + reason
	}
	return fmt.Errorf("%s, line %d: %s", path, line, reason)
}

// explain puts the decoder's error in terms of the file.
func explain(path string, text []byte, err error) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		var errs []error
		for _, e := range unknown.Errors {
			line, _ := e.Position()
			errs = append(errs, located(path, line, strings.Join(e.Key(), "."), "there is no such setting: check its spelling, and the [section] that it is under"))
		}
		return errors.Join(errs...)
	}
	bad, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return fmt.Errorf("%s: %w", path, err)
	}
	line, _ := bad.Position()
	name, reason := strings.Join(bad.Key(), "."), strings.TrimPrefix(bad.Error(), "toml: ")
	if given, _, mismatch := strings.Cut(reason, " into "); mismatch {
		reason = "it cannot be a" + strings.TrimPrefix(given, "cannot decode") + ": text goes in quotes, as does a camera's number, and other numbers, true and false do not"
	} else if hint := hintFor(bytes.Split(text, []byte("\n"))[line-1]); hint != "" {
		reason = hint
	} else if name == "" {
		reason = "this is not TOML, in which text goes in quotes: " + reason
	}
	for _, k := range keysOf(text) {
		if k.line == line {
			name = k.name
		}
	}
	return located(path, line, name, reason)
}

// hintFor names what editors and Windows do to a line that is then not TOML.
func hintFor(line []byte) string {
	switch {
	case !utf8.Valid(line):
		return "the file is not UTF-8: save it with that encoding"
	case bytes.ContainsAny(line, "“”‘’−–\u00a0"):
		return "an editor has put in curly quotes, a long dash or a hard space: type the plain ones"
	case bytes.ContainsRune(line, '\\'):
		return "a backslash is special between double quotes: put a Windows path in single ones"
	}
	return ""
}

type key struct {
	name  string // with its table, as in "camera.width"
	line  int
	value unstable.Range // where that is in the text
}

// keysOf returns where each key is set, after a blank one for line 1.
func keysOf(text []byte) []key {
	keys := []key{{line: 1}}
	var parser unstable.Parser
	var walk func(n *unstable.Node, table string) string
	walk = func(n *unstable.Node, name string) string {
		for parts := n.Key(); parts.Next(); {
			name = strings.TrimPrefix(name+"."+string(parts.Node().Data), ".")
			keys = append(keys, key{name: name, line: parser.Shape(parts.Node().Raw).Start.Line})
		}
		if n.Kind == unstable.KeyValue {
			keys[len(keys)-1].value = n.Value().Raw
		}
		if n.Kind == unstable.KeyValue && n.Value().Kind == unstable.InlineTable {
			for inner := n.Value().Children(); inner.Next(); {
				walk(inner.Node(), name)
			}
		}
		return name
	}
	parser.Reset(text)
	for table := ""; parser.NextExpression(); {
		if n := parser.Expression(); n.Kind == unstable.KeyValue {
			walk(n, table)
		} else {
			table = walk(n, "")
		}
	}
	return keys
}
