package configs

import (
	"embed"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"wwn/effectors"
)

//go:embed kits
var presets embed.FS

// Kits are the kinds of head that have a preset, in the order in which they are offered.
var Kits = []effectors.Kind{"waveshare", "arducam", "pimoroni", "pca9685", "pwm"}

// preset returns the TOML text of a kit's preset. It is empty for a kind that has none, so the defaults stand.
func preset(kit effectors.Kind) []byte {
	text, _ := presets.ReadFile("kits/" + string(kit) + ".toml")
	return text
}

// KitTitle returns what a kit is called: the first line of its preset.
func KitTitle(kit effectors.Kind) string {
	title, _, _ := strings.Cut(string(preset(kit)), "\n")
	return strings.TrimPrefix(title, "# ")
}

// notWiring has the names under [head] that say nothing of wiring. Of those, pan and tilt are only the names of tables.
var notWiring = []string{"kind", "speed", "acceleration", "search", "pan", "tilt"}

// OwnWiring returns the keys in the settings file that override a kit's preset.
func (s *Settings) OwnWiring() (names []string) {
	for _, key := range keysOf(s.text) {
		name, isUnderHead := strings.CutPrefix(strings.ToLower(key.name), "head.")
		if isUnderHead && !slices.Contains(notWiring, name) {
			names = append(names, key.name)
		}
	}
	return names
}

// UseKit makes the head the given kit: its preset, under what the settings file says of the head.
// What the file says is for the kit that it names, so another kit takes only the preset.
func (s *Settings) UseKit(kit effectors.Kind) {
	// Decoding cannot fail here: presets are tested, and Read has checked the file.
	layered := struct{ Head effectors.Settings }{effectors.Defaults()}
	_ = toml.Unmarshal(preset(kit), &layered)
	var file struct{ Head struct{ Kind effectors.Kind } }
	_ = toml.Unmarshal(s.text, &file)
	isForAnotherKit := file.Head.Kind.IsReal() && file.Head.Kind != kit
	if !isForAnotherKit {
		_ = toml.Unmarshal(s.text, &layered)
	}
	s.Head = layered.Head
	s.Head.Kind = kit
}
