package hass

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"wwn/teacher/protocol"
)

const cameraTopic = "homeassistant/camera/wwn_pi/picture/config"

func TestDiscoveryDescribesEachEntity(t *testing.T) {
	const shared = `"availability_topic": "wwn/pi/available",
		"device": {"identifiers": ["wwn_pi"], "name": "wwn pi", "model": "wwn"}`
	want := map[string]string{
		"homeassistant/sensor/wwn_pi/seen/config": `"name": "Sees", "unique_id": "wwn_pi_seen", "icon": "mdi:eye",
			"state_topic": "wwn/pi/seen", "value_template": "{{ value_json.label or 'nothing' }}"`,
		"homeassistant/select/wwn_pi/goal/config": `"name": "Look for", "unique_id": "wwn_pi_goal",
			"options": ["(anything)", "mug"], "command_topic": "wwn/pi/lesson",
			"state_topic": "wwn/pi/state", "value_template": "{{ value_json.goal or '(anything)' }}",
			"command_template": "{\"say\": \"look-for\", \"label\": {{ (none if value == '(anything)' else value) | to_json }} }"`,
		"homeassistant/switch/wwn_pi/follow/config": `"name": "Follow", "unique_id": "wwn_pi_follow",
			"state_topic": "wwn/pi/state", "value_template": "{{ 'ON' if value_json.follow else 'OFF' }}",
			"state_on": "ON", "state_off": "OFF", "command_topic": "wwn/pi/request/follow",
			"payload_on": "{\"on\": true}", "payload_off": "{\"on\": false}"`,
		cameraTopic: `"name": "Picture", "unique_id": "wwn_pi_picture", "topic": "wwn/pi/snapshot"`,
	}
	got := Discovery("pi", []string{"mug"}, true)
	require.Len(t, got, len(want))
	for topic, fields := range want {
		require.JSONEq(t, "{"+shared+","+fields+"}", string(got[topic]), topic)
	}
}

func TestTheRobotAcceptsWhatTheSwitchSends(t *testing.T) {
	var config map[string]any
	require.NoError(t, json.Unmarshal(Discovery("pi", nil, false)["homeassistant/switch/wwn_pi/follow/config"], &config))
	for key, want := range map[string]bool{"payload_on": true, "payload_off": false} {
		message, err := protocol.Parse(protocol.VerbFollow, []byte(config[key].(string)))
		require.NoError(t, err)
		require.Equal(t, want, *message.On)
	}
}

func TestAnEmptyPayloadRemovesTheCamera(t *testing.T) {
	require.Equal(t, []byte{}, Discovery("pi", nil, false)[cameraTopic])
}

func TestDescribesMatchesOnlyTheRobotsOwnTopics(t *testing.T) {
	for topic := range Discovery("pi", nil, true) {
		require.True(t, Describes(topic, "pi"), topic)
		require.False(t, Describes(topic, "p"), topic)
	}
	require.False(t, Describes(BirthTopic, "pi"))
}
