package configs

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

func read(t *testing.T, text string) (Settings, error) {
	path := filepath.Join(t.TempDir(), "wwn.toml")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	s := Defaults()
	return s, s.Read(path)
}

func TestTheSampleFileSetsEverythingToItsDefault(t *testing.T) {
	var s Settings
	require.NoError(t, s.Read("robot.toml"))
	require.Equal(t, Defaults(), s)
}

func TestEveryPresetLoads(t *testing.T) {
	presets, _ := filepath.Glob("*.toml")
	require.NotEmpty(t, presets)
	for _, path := range presets {
		s := Defaults()
		require.NoError(t, s.Read(path))
	}
}

func TestErrorsGiveTheLineAndKey(t *testing.T) {
	for text, want := range map[string]string{
		"\n[camera]\nwidht = 3":                    "line 3: camera.widht: there is no such setting",
		"[camra]\nwidth = 640":                     "line 1: camra: there is no such setting",
		"[brain]\n\nalpha = 7":                     "line 3: brain.alpha: 7 is too high: the most is 1",
		"[brain]\nalpha = nan":                     "line 2: brain.alpha: NaN",
		"\nhead.pan_min = -200":                    "line 2: head.pan_min: -200 is too low: the least is -135",
		"\n\nhead = { kind = 'owl' }":              `line 3: head.kind: "owl" is not one of: none, sim`,
		"[camera]\nwidth = '640'":                  "line 2: camera.width: it cannot be a TOML string",
		"[brain.fixed]\nfields = [7,\n 1]":         "line 2: brain.fixed.fields: 1 is too low",
		"\n[brain.fixed]\nside = 30":               "line 2: brain.fixed: side is 30",
		"#\nid = 'a/b'":                            `line 2: id: "a/b" is not an id`,
		"#\nid = kitchen":                          "line 2: this is not TOML",
		"id = 'a'\nid = 'b'":                       "line 2: id:",
		"[teacher]\nlisten = '8080'":               `line 2: teacher.listen: "8080" is not an address`,
		"[teacher]\nbroker = 'ftp://me:secret@h'":  "line 2: teacher.broker: a broker is mqtt://",
		strings.Repeat("# padding padding\n", 1e5): "over a megabyte",
	} {
		_, err := read(t, text)
		require.ErrorContains(t, err, want)
		require.NotContains(t, err.Error(), "secret")
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "id = \"desk\"\n[camera]\nlatency = 1\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for _, text := range []string{clean, "\uFEFF" + clean, utf16, strings.ReplaceAll(clean, "\n", "\r\n\r\n"), strings.ReplaceAll(clean, "camera]\nl", "Camera]\nL")} {
		s, err := read(t, text)
		require.NoError(t, err, "%q", text)
		require.Equal(t, []any{"desk", 1.0, 640}, []any{string(s.ID), s.Camera.Latency, s.Camera.Width})
	}
}

func TestABrainFileIsBesideItsSettings(t *testing.T) {
	s, err := read(t, "brain.file = 'mine.brain'")
	require.NoError(t, err)
	require.FileExists(t, filepath.Join(filepath.Dir(s.Brain.File), "wwn.toml"))
}

func TestATildeIsTheHomeFolder(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	s, err := read(t, "brain.file = '~/mine.brain'")
	require.NoError(t, err)
	require.Equal(t, filepath.Join(os.Getenv("HOME"), "mine.brain"), s.Brain.File)
}
