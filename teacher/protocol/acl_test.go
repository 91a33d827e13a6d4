package protocol

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const aclFile = "../../configs/mosquitto.acl"

// aclRule is a "topic" or "pattern" line of Mosquitto's acl_file.
type aclRule struct{ access, filter string }

// readACL returns each user's rules, and the patterns, which apply to every user.
func readACL(t *testing.T) (users map[string][]aclRule, patterns []aclRule) {
	text, err := os.ReadFile(aclFile)
	require.NoError(t, err)
	users = map[string][]aclRule{}
	user := ""
	for line := range strings.Lines(string(text)) {
		words := strings.Fields(line)
		switch {
		case len(words) == 0 || strings.HasPrefix(words[0], "#"):
		case len(words) == 2 && words[0] == "user":
			user = words[1]
		case len(words) == 3 && words[0] == "topic":
			users[user] = append(users[user], aclRule{words[1], words[2]})
		case len(words) == 3 && words[0] == "pattern":
			patterns = append(patterns, aclRule{words[1], words[2]})
		default:
			t.Fatalf("%s has a line that this test cannot read: %s", aclFile, line)
		}
	}
	return users, patterns
}

// matches reports whether an MQTT topic filter matches a topic.
func matches(filter, topic string) bool {
	levels := strings.Split(topic, "/")
	wanted := strings.Split(filter, "/")
	for i, level := range wanted {
		if level == "#" {
			return true
		}
		if i == len(levels) || level != "+" && level != levels[i] {
			return false
		}
	}
	return len(wanted) == len(levels)
}

// allows decides as Mosquitto does: by the first list with a rule that applies, in which a denial wins.
func allows(access, topic string, lists ...[]aclRule) bool {
	for _, rules := range lists {
		has := func(access string) bool {
			return slices.ContainsFunc(rules, func(r aclRule) bool { return r.access == access && matches(r.filter, topic) })
		}
		if has("deny") {
			return false
		}
		if has(access) || has("readwrite") {
			return true
		}
	}
	return false
}

func TestTheMosquittoACLGivesEachRoleItsRights(t *testing.T) {
	users, patterns := readACL(t)
	var commands []string
	topics := []string{
		TopicAvailable, TopicState, TopicSight, TopicSeen, TopicFrame, TopicSnapshot, TopicAttention, TopicBrain, TopicPart,
	}
	for _, verb := range slices.Sorted(maps.Keys(Verbs)) {
		commands = append(commands, TopicOf(verb))
		topics = append(topics, TopicOf(verb), TopicResponse+verb)
	}
	for _, role := range Roles {
		for _, topic := range topics {
			for access, want := range map[string]bool{"read": role.MayRead(topic), "write": role.MayWrite(topic)} {
				got := allows(access, ID("any").Topic(topic), users[role.String()], patterns)
				line := "topic " + access + " " + ID("+").Topic(topic)
				switch {
				case role == Owner && access == "read" && slices.Contains(commands, topic):
					// The file lets the owner read all of wwn/, so unlike on the built-in broker it hears others' commands.
				case want && !got:
					t.Errorf("%s: under \"user %s\", add the line: %s", aclFile, role, line)
				case got && !want:
					t.Errorf("%s: under \"user %s\", remove or narrow the line that gives: %s", aclFile, role, line)
				}
			}
		}
	}
}
