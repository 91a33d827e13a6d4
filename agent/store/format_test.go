package store

import (
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"wwn/brain"
)

// Each released format has a file in testdata, which every later release must open whole. Never make one again.
func TestEveryReleasedFormatOpensAndSees(t *testing.T) {
	for name, labels := range map[string][]string{"testdata/v1-shared.brain": {"ball", "kite"}, "testdata/v1-fixed.brain": {"ball"}} {
		m, err := Read(name, brain.Defaults())
		require.NoError(t, err, name)
		require.Equal(t, labels, m.Brain.Labels())
		require.NotEmpty(t, m.Album.Photos())
		for _, photo := range m.Album.Photos() {
			f, err := photo.frame()
			require.NoError(t, err)
			_, _ = m.Brain.See(brain.Input{Frame: f}) // the fixed kind needs a picture to hold still
			p, err := m.Brain.See(brain.Input{Frame: f})
			require.NoError(t, err)
			require.Equal(t, photo.Label, p.Label, name)
			require.Greater(t, p.Box.Overlap(boxOf(photo.Box)), 0.6, name)
		}
	}
}

// FuzzBrainFile changes a file's body and mends its checksum, so that the damage gets past that. What opens must be safe to use.
func FuzzBrainFile(f *testing.F) {
	const head = len(magic) + 16
	var originals [][]byte
	for _, name := range []string{"testdata/v1-shared.brain", "testdata/v1-fixed.brain"} {
		data, err := os.ReadFile(name)
		require.NoError(f, err)
		originals = append(originals, data[head:])
	}
	sound, err := Read("testdata/v1-shared.brain", brain.Defaults())
	require.NoError(f, err)
	frame, err := sound.Album.Photos()[0].frame()
	keys := [...][]int{keysIn(originals[0]), keysIn(originals[1])} // most of a file is weights, and its structure is beside its keys
	require.NoError(f, err)
	f.Add(uint8(0), uint16(0), int8(0), []byte{})
	f.Add(uint8(1), uint16(30), int8(1), []byte{0xFB, 0x7F, 0xF8})
	f.Fuzz(func(t *testing.T, which uint8, key uint16, after int8, patch []byte) {
		body := append([]byte{}, originals[int(which)%len(originals)]...)
		keys := keys[int(which)%len(originals)]
		copy(body[min(max(keys[int(key)%len(keys)]+int(after), 0), len(body)):], patch)
		s, err := Import(seal(version, body))
		if err != nil {
			return
		}
		m, err := s.wake(brain.Defaults().Temper)
		require.NoError(t, err)
		for range 2 {
			_, _ = m.Brain.See(brain.Input{Frame: frame})
		}
		m.Brain.Inspect(frame)
		s.Portraits()
		s.Thumbnails(func(string, []byte) {})
		_, _ = s.Merged(s)
		require.NoError(t, errOf(m.Snapshot().Export()))
	})
}

// keysIn returns where each run of three or more small letters ends.
func keysIn(body []byte) (ends []int) {
	for _, run := range regexp.MustCompile(`[\x60-\x77](tm|lm|sm|[a-z_]{3,})`).FindAllIndex(body, -1) {
		ends = append(ends, run[1])
	}
	return ends
}
