// Package protocol defines what a robot and its teachers say to each other over MQTT.
package protocol

import (
	"fmt"
	"regexp"
)

// TopicRoot begins the topics of every robot.
const TopicRoot = "wwn/"

// Topics under a robot's prefix.
const (
	TopicAvailable = "available" // retained Online or Offline
	TopicState     = "state"     // retained State
	TopicSight     = "sight"     // a Sight for each frame
	TopicFrame     = "frame"     // a Preview, while someone watches
	TopicSeen      = "seen"      // retained; the label of sights, once it has lasted
	TopicSnapshot  = "snapshot"  // a preview now and then, for Home Assistant
	TopicAttention = "attention" // an Attention, while someone inspects
	TopicBrain     = "brain"     // a brain file, for VerbDownload
	TopicPart      = "part"      // a Part of one, for VerbDownload with a transfer
	TopicLesson    = "lesson"    // a Lesson, answered as the verb "lesson"
	TopicRequest   = "request/"  // and a verb: a Request
	TopicResponse  = "response/" // and a verb: a Response
)

// Payloads of TopicAvailable.
const (
	Online  = "online"
	Offline = "offline"
)

// ID names one robot on a broker.
type ID string

var idForm = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$`)

// Check reports whether the ID is safe in a topic and a file name.
func (id ID) Check() error {
	if !idForm.MatchString(string(id)) {
		return fmt.Errorf("%q is not an id: use up to 64 letters, digits, - and _, starting with a letter or digit", string(id))
	}
	return nil
}

// Topic returns the full name of one of the robot's topics.
func (id ID) Topic(name string) string { return TopicRoot + string(id) + "/" + name }

// Client returns the robot's MQTT client id.
func (id ID) Client() string { return "wwn-" + string(id) }
