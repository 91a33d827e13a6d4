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

func preset(kit effectors.Kind) []byte {
	text, _ := presets.ReadFile("kits/" + string(kit) + ".toml") // the kinds that have none keep the defaults
	return text
}

// KitTitle returns what a kit is called: the first line of its preset.
func KitTitle(kit effectors.Kind) string {
	title, _, _ := strings.Cut(string(preset(kit)), "\n")
	return strings.TrimPrefix(title, "# ")
}

// OwnWiring returns the keys in the settings file that override a kit's preset.
func (s *Settings) OwnWiring() (names []string) {
	for _, k := range keysOf(s.text) {
		if name, ok := strings.CutPrefix(strings.ToLower(k.name), "head."); ok && !slices.Contains([]string{"kind", "speed", "acceleration", "search", "pan", "tilt"}, name) {
			names = append(names, k.name)
		}
	}
	return names
}

// UseKit makes the head the given kit: its preset, under what the settings file says of the head.
// What the file says is for the kit that it names, so another kit takes only the preset.
func (s *Settings) UseKit(kit effectors.Kind) {
	var named struct{ Head struct{ Kind effectors.Kind } }
	layered := struct{ Head effectors.Settings }{effectors.Defaults()}
	// Presets are tested, and Read has checked the file.
	_, _ = toml.Unmarshal(preset(kit), &layered), toml.Unmarshal(s.text, &named)
	if !named.Head.Kind.IsReal() || named.Head.Kind == kit {
		_ = toml.Unmarshal(s.text, &layered)
	}
	s.Head, s.Head.Kind = layered.Head, kit
}
