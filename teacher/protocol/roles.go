package protocol

import (
	"fmt"
	"slices"
	"strings"
)

// Role is what someone may do. Each may do all that the one before it may.
type Role int

// The roles.
const (
	Nobody  Role = iota
	Viewer       // watches
	Teacher      // supervises Z
	Owner        // manages the brain file, the head and the settings
)

var roleNames = []string{"nobody", "viewer", "teacher", "owner"}

// Roles are those that have a secret.
var Roles = []Role{Viewer, Teacher, Owner}

func (r Role) String() string { return roleNames[r] }

// MarshalText implements [encoding.TextMarshaler].
func (r Role) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (r *Role) UnmarshalText(text []byte) error {
	if *r = Role(slices.Index(roleNames, strings.ToLower(string(text)))); *r < Viewer {
		return fmt.Errorf("%q is not a role: they are viewer, teacher and owner", text)
	}
	return nil
}

// Gate returns the role that a secret stands for.
type Gate func(secret string) Role

// Verbs.
const (
	VerbWatch      = "watch"
	VerbInspect    = "inspect"
	VerbThumbnails = "thumbnails"
	VerbWeights    = "weights"
	VerbHealth     = "health"

	VerbLesson = "lesson"
	VerbPin    = "pin"
	VerbUndo   = "undo"
	VerbRename = "rename"
	VerbForget = "forget"
	VerbFollow = "follow"

	VerbHead      = "head"
	VerbCalibrate = "calibrate"
	VerbSet       = "set"
	VerbStep      = "step"
	VerbNew       = "new"
	VerbDownload  = "download"
	VerbReplace   = "replace"
	VerbMerge     = "merge"
	VerbRestore   = "restore"
)

// Rule is how a verb is treated.
type Rule struct {
	Role     Role // the least that may use it
	Pictures bool // it makes the robot give out pictures
	Lease    bool // it is meant to be repeated
	Upload   bool // its payload is a brain file
	Slow     bool // its answer may take many seconds
}

// Rules has every verb.
var Rules = map[string]Rule{
	VerbWatch:      {Role: Viewer, Pictures: true, Lease: true},
	VerbInspect:    {Role: Viewer, Pictures: true, Lease: true},
	VerbThumbnails: {Role: Viewer, Pictures: true},
	VerbWeights:    {Role: Viewer, Pictures: true},
	VerbHealth:     {Role: Viewer},

	VerbLesson: {Role: Teacher},
	VerbPin:    {Role: Teacher, Lease: true},
	VerbUndo:   {Role: Teacher},
	VerbRename: {Role: Teacher},
	VerbForget: {Role: Teacher},
	VerbFollow: {Role: Teacher},

	VerbHead:      {Role: Owner},
	VerbCalibrate: {Role: Owner, Slow: true},
	VerbSet:       {Role: Owner},
	VerbStep:      {Role: Owner},
	VerbNew:       {Role: Owner, Slow: true},
	VerbDownload:  {Role: Owner, Pictures: true, Slow: true},
	VerbReplace:   {Role: Owner, Upload: true, Slow: true},
	VerbMerge:     {Role: Owner, Upload: true, Slow: true},
	VerbRestore:   {Role: Owner, Slow: true},
}

// TopicOf returns the topic on which a verb is sent.
func TopicOf(verb string) string {
	if verb == VerbLesson {
		return TopicLesson
	}
	return TopicRequest + verb
}

// MayWrite reports whether the role may publish on one of a robot's topics.
func (r Role) MayWrite(topic string) bool {
	verb := strings.TrimPrefix(topic, TopicRequest)
	rule, known := Rules[verb]
	return known && topic == TopicOf(verb) && r >= rule.Role
}

// MayRead reports whether the role may receive one of a robot's topics.
func (r Role) MayRead(topic string) bool {
	if verb, ok := strings.CutPrefix(topic, TopicResponse); ok {
		return r.MayWrite(TopicOf(verb))
	}
	if topic == TopicBrain || topic == TopicPart {
		return r >= Owner
	}
	return r >= Viewer && slices.Contains([]string{TopicAvailable, TopicState, TopicSight, TopicSeen, TopicFrame, TopicSnapshot, TopicAttention}, topic)
}
