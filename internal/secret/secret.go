// Package secret holds passwords, and addresses that may contain one, in a form that cannot be printed.
package secret

import (
	"crypto/subtle"
	"unique"
)

// Text is a string that only Reveal gives out. The zero Text is empty, and equal texts are ==.
//
// It holds a pointer, so even fmt's reflection into an unexported field finds nothing to print.
type Text struct{ handle unique.Handle[string] }

// New returns the Text of a string.
func New(text string) Text {
	if text == "" {
		return Text{}
	}
	return Text{unique.Make(text)}
}

// Reveal returns the string, to be dialled, opened or stored.
func (t Text) Reveal() string {
	if t.IsZero() {
		return ""
	}
	return t.handle.Value()
}

// IsZero reports whether the text is empty.
func (t Text) IsZero() bool { return t == Text{} }

// Matches reports whether a guess is the text, in a time that says nothing of how near it came.
func (t Text) Matches(guess string) bool {
	return subtle.ConstantTimeCompare([]byte(t.Reveal()), []byte(guess)) == 1
}

// String returns a stand-in.
func (Text) String() string { return hidden }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (t *Text) UnmarshalText(text []byte) error {
	*t = New(string(text))
	return nil
}
