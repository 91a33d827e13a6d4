package protocol

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"reflect"
)

// lenient reads messages as people and their tools write them: keys in any letter case, and the last of a repeated key.
// Text that is not UTF-8 is let through, so that the transaction can be read and the refusal answered.
var lenient = json.JoinOptions(json.MatchCaseInsensitiveNames(true), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// kinds names each kind of JSON value, by its first character.
var kinds = map[jsontext.Kind]string{'"': "a string", '0': "a number", 't': "true", 'f': "false", '[': "an array", '{': "an object"}

// decode reads a message of limited size. Its errors speak of the message and not of Go.
func decode(data []byte, into any) error {
	if len(data) > LargestMessage {
		return fmt.Errorf("it is %d bytes long, and %d is the most", len(data), LargestMessage)
	}
	err := json.Unmarshal(data, into, lenient)
	if err == nil {
		return nil
	}
	// Reading stops at the first fault, and one of syntax further on is the better one to tell of.
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](json.Unmarshal(data, new(jsontext.Value), lenient)); ok {
		return fmt.Errorf("it is not JSON: %w at character %d", syntax.Err, syntax.ByteOffset+1)
	}
	wrong, ok := errors.AsType[*json.SemanticError](err)
	switch {
	case !ok:
		return err
	case wrong.JSONPointer == "":
		return fmt.Errorf("it is %s, where an object in { } is needed", kinds[wrong.JSONKind])
	case wrong.Err != nil && readsItself(wrong.GoType):
		return wrong.Err
	case wrong.Err != nil:
		return fmt.Errorf("%q cannot be %s", wrong.JSONPointer.LastToken(), wrong.JSONValue)
	}
	return fmt.Errorf("%q cannot be %s", wrong.JSONPointer.LastToken(), kinds[wrong.JSONKind])
}

// readsItself reports whether a type has its own way of being read, and so its own words for a fault.
func readsItself(t reflect.Type) bool {
	return t != nil && reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]())
}
