// Package hass describes a robot to Home Assistant, by its MQTT discovery.
package hass

import (
	"encoding/json"
	"path"

	"wwn/teacher/protocol"
)

// Prefix is Home Assistant's default discovery prefix.
const Prefix = "homeassistant/"

// BirthTopic gets protocol.Online when Home Assistant has started.
const BirthTopic = Prefix + "status"

// node returns the robot's name in discovery topics.
func node(id protocol.ID) string { return "wwn_" + string(id) }

// Describes reports whether a topic is one of a robot's own discovery topics.
func Describes(topic string, id protocol.ID) bool {
	matches, _ := path.Match(Prefix+"*/"+node(id)+"/*/config", topic) // An id has no special character.
	return matches
}

// Discovery returns the retained payload for each discovery topic. An empty one takes its entity away.
func Discovery(id protocol.ID, labels []string, picture bool) map[string][]byte {
	topics := map[string][]byte{}
	nodeID := node(id)
	entity := func(component, object, name string, config map[string]any) {
		topic := Prefix + component + "/" + nodeID + "/" + object + "/config"
		if config == nil {
			topics[topic] = []byte{}
			return
		}
		config["name"] = name
		config["unique_id"] = nodeID + "_" + object
		config["availability_topic"] = id.Topic(protocol.TopicAvailable)
		config["device"] = map[string]any{"identifiers": []string{nodeID}, "name": "wwn " + string(id), "model": "wwn"}
		topics[topic], _ = json.Marshal(config) // The config holds only strings, so encoding it cannot fail.
	}
	entity("sensor", "seen", "Sees", map[string]any{
		"state_topic":    id.Topic(protocol.TopicSeen),
		"value_template": "{{ value_json.label or '" + protocol.Nothing + "' }}",
		"icon":           "mdi:eye",
	})
	entity("select", "goal", "Look for", map[string]any{
		"options":        append([]string{protocol.Anything}, labels...),
		"state_topic":    id.Topic(protocol.TopicState),
		"value_template": "{{ value_json.goal or '" + protocol.Anything + "' }}",
		"command_topic":  id.Topic(protocol.TopicLesson),
		"command_template": `{"say": "look-for", "label": {{ (none if value == '` + protocol.Anything +
			`' else value) | to_json }} }`,
	})
	entity("switch", "follow", "Follow", map[string]any{
		"state_topic":    id.Topic(protocol.TopicState),
		"value_template": "{{ 'ON' if value_json.follow else 'OFF' }}",
		"state_on":       "ON",
		"state_off":      "OFF",
		"command_topic":  id.Topic(protocol.TopicOf(protocol.VerbFollow)),
		"payload_on":     `{"on": true}`,
		"payload_off":    `{"on": false}`,
	})
	var camera map[string]any
	if picture {
		camera = map[string]any{"topic": id.Topic(protocol.TopicSnapshot)}
	}
	entity("camera", "picture", "Picture", camera)
	return topics
}
