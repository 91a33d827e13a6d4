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
var lenient = json.JoinOptions(
	json.MatchCaseInsensitiveNames(true),
	jsontext.AllowDuplicateNames(true),
	jsontext.AllowInvalidUTF8(true),
)

// kindNames names each kind of JSON value, by its first character.
var kindNames = map[jsontext.Kind]string{
	'"': "a string",
	'0': "a number",
	't': "true",
	'f': "false",
	'[': "an array",
	'{': "an object",
}

// decode reads a message of the usual size.
func decode(data []byte, into any) error { return decodeUpTo(LargestMessage, data, into) }

// decodeUpTo reads a message of limited size. Its errors speak of the message and not of Go.
func decodeUpTo(largest int, data []byte, into any) error {
	if len(data) > largest {
		return fmt.Errorf("it is %d bytes long, and %d is the most", len(data), largest)
	}
	err := json.Unmarshal(data, into, lenient)
	if err == nil {
		return nil
	}
	// Decoding stops at the first error, but a syntax error further on is the more useful one to report.
	syntaxErr := json.Unmarshal(data, new(jsontext.Value), lenient)
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](syntaxErr); ok {
		return fmt.Errorf("it is not JSON: %w at character %d", syntax.Err, syntax.ByteOffset+1)
	}
	semantic, ok := errors.AsType[*json.SemanticError](err)
	switch {
	case !ok:
		return err
	case semantic.JSONPointer == "":
		return fmt.Errorf("it is %s, where an object in { } is needed", kindNames[semantic.JSONKind])
	case semantic.Err != nil && hasUnmarshaler(semantic.GoType):
		return semantic.Err
	case semantic.GoType == reflect.TypeFor[[]byte]():
		return fmt.Errorf("%q must be a string of base64", semantic.JSONPointer.LastToken())
	case semantic.Err != nil:
		return fmt.Errorf("%q cannot be %s", semantic.JSONPointer.LastToken(), semantic.JSONValue)
	}
	return fmt.Errorf("%q cannot be %s", semantic.JSONPointer.LastToken(), kindNames[semantic.JSONKind])
}

// hasUnmarshaler reports whether a type decodes itself, and so has its own error messages.
func hasUnmarshaler(t reflect.Type) bool {
	return t != nil && reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]())
}
