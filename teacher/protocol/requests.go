package protocol

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"wwn/scene"
)

// What the owner can tell the head, besides where to point.
const (
	HeadHome = "home"
	HeadStop = "stop"
	HeadFree = "free" // to follow again
)

// Message is a lesson or request. Each verb reads only the fields that it needs.
type Message struct {
	Verb string `json:"-"`
	Lesson
	To Label `json:"to,omitempty"` // VerbRename
	On *bool `json:"on,omitempty"` // VerbFollow

	// VerbHead takes one of these.
	Do   string      `json:"do,omitempty"`
	Pose *scene.Pose `json:"pose,omitempty"`
	By   *scene.Pose `json:"by,omitempty"`

	// VerbSet takes any of these.
	Alpha    *float64 `json:"alpha,omitempty"`
	Learning string   `json:"learning,omitempty"`
	Paused   *bool    `json:"paused,omitempty"`

	// ID is a set-aside brain's, for VerbRestore and VerbThumbnails.
	ID *int64 `json:"id,omitempty"`

	// VerbDownload sends the file in parts if Transfer names them. A message with Received acknowledges so many bytes of those.
	Transfer string `json:"transfer,omitempty"`
	Received int64  `json:"received,omitempty"`

	// Part is an upload's whole file, or a part of it.
	Part Part `json:"-"`
}

// Payload returns the message as it is sent.
func (m Message) Payload() ([]byte, error) {
	if Rules[m.Verb].Upload {
		m.Part.Transaction = m.Transaction
		return m.Part.Payload()
	}
	return json.Marshal(m)
}

// Parse reads and checks the message of any verb. A request's payload may be
// empty. Even with an error it returns the transaction, if that could be read.
func Parse(verb string, data []byte) (m Message, err error) {
	m.Verb = verb
	rule, known := Rules[verb]
	switch {
	case verb == VerbLesson:
		m.Lesson, err = ParseLesson(data)
		return m, err
	case rule.Upload:
		m.Part, err = parseUpload(data)
		m.Transaction = m.Part.Transaction
		return m, err
	case len(data) > 0:
		err = cmp.Or(decode(data, &m.Request), decode(data, &m))
	}
	if !known {
		return m, fmt.Errorf("there is no request called %q", verb)
	}
	m.Label, m.To = m.Label.tidy(), m.To.tidy()
	return m, cmp.Or(err, m.Label.Check(), m.To.Check(), m.check())
}

func (m Message) check() error {
	switch m.Verb {
	case VerbRename:
		return need(m.Label != "" && m.To != "", `it needs a "label" and what to rename that "to"`)
	case VerbForget:
		return need(m.Label != "", `it needs a "label"`)
	case VerbFollow:
		return need(m.On != nil, `it needs "on": true or false`)
	case VerbHead:
		pose := cmp.Or(m.Pose, m.By, &scene.Pose{})
		return cmp.Or(
			need(slices.Contains([]string{HeadHome, HeadStop, HeadFree}, m.Do) != (m.Pose != nil || m.By != nil) && (m.Pose == nil || m.By == nil),
				`it needs one of "do": "home", "stop" or "free", "pose": {"pan", "tilt"}, and "by": {"pan", "tilt"}`),
			need(math.Abs(float64(pose.Length())) <= 360, "angles are in degrees"))
	case VerbSet:
		return cmp.Or(
			need(m.Alpha != nil || m.Learning != "" || m.Paused != nil, `it needs "alpha", "learning" or "paused"`),
			need(m.Alpha == nil || *m.Alpha >= 0 && *m.Alpha <= 1, `"alpha" is from 0 to 1`),
			need(slices.Contains([]string{"", "everything", "lessons", "nothing"}, m.Learning), `"learning" is "everything", "lessons" or "nothing"`))
	}
	return nil
}

// Repeats reports whether the message is one that is meant to be sent again and again.
func (m Message) Repeats() bool { return Rules[m.Verb].Lease || m.Say == KeepLearning }
