package configs

import (
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// keyPosition is where a key or a table is named in a settings file.
type keyPosition struct {
	name  string         // name includes the key's table, as in "camera.width".
	line  int            // line counts from 1.
	value unstable.Range // value is where the key's value is in the text.
}

// keysOf returns where each key and table is named, after a nameless entry for line 1.
func keysOf(text []byte) []keyPosition {
	scanner := keyScanner{keys: []keyPosition{{line: 1}}}
	scanner.parser.Reset(text)
	table := ""
	for scanner.parser.NextExpression() {
		node := scanner.parser.Expression()
		if node.Kind == unstable.KeyValue {
			scanner.addKeyValue(node, table)
		} else {
			table = scanner.addName(node, "")
		}
	}
	return scanner.keys
}

// findKey returns the first key with the given name, in upper or lower case.
func findKey(keys []keyPosition, name string) (keyPosition, bool) {
	for _, key := range keys {
		if strings.EqualFold(key.name, name) {
			return key, true
		}
	}
	return keyPosition{}, false
}

// keyScanner collects the keys that its parser meets.
type keyScanner struct {
	parser unstable.Parser
	keys   []keyPosition
}

// addName records each part of a node's dotted name under a table, and returns the full name.
func (s *keyScanner) addName(node *unstable.Node, table string) string {
	name := table
	for parts := node.Key(); parts.Next(); {
		part := parts.Node()
		name = strings.TrimPrefix(name+"."+string(part.Data), ".")
		line := s.parser.Shape(part.Raw).Start.Line
		s.keys = append(s.keys, keyPosition{name: name, line: line})
	}
	return name
}

// addKeyValue records a key with the place of its value. If that is an inline table, it records the keys inside too.
func (s *keyScanner) addKeyValue(node *unstable.Node, table string) {
	name := s.addName(node, table)
	value := node.Value()
	s.keys[len(s.keys)-1].value = value.Raw
	if value.Kind == unstable.InlineTable {
		for children := value.Children(); children.Next(); {
			s.addKeyValue(children.Node(), name)
		}
	}
}
