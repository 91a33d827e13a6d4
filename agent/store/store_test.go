package store

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"wwn/brain"
	"wwn/internal/measure/sim"
	"wwn/scene"
)

var room = sim.NewRoom(1)

func film(t testing.TB, frames int, each func(f *scene.Frame, owl scene.Box)) {
	rig, f := sim.NewRig(room, sim.Usual(320, 240), sim.Unpaced), &scene.Frame{}
	for range frames {
		require.NoError(t, rig.Read(t.Context(), f))
		box, _, _ := rig.Truth(room.Thing("owl"), f.Number)
		each(f, box)
	}
}

func taught(t testing.TB, frames int) *Memory {
	m, err := Newborn(brain.Defaults())
	require.NoError(t, err)
	film(t, frames, func(f *scene.Frame, owl scene.Box) {
		p, err := m.Brain.See(brain.Input{Frame: f, Supervision: brain.ThisIs("owl", owl)})
		require.NoError(t, err)
		m.Album.Add(f, p.Label, p.Lessons[0])
	})
	return m
}

func encoded(m *Memory) []byte {
	return bytesOf(m.Snapshot().encode())
}

func bytesOf(file Sealed, err error) []byte {
	var data bytes.Buffer
	if err := errors.Join(err, errOf(file.WriteTo(&data))); err != nil {
		panic(err)
	}
	return data.Bytes()
}

func section(data []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
}

// sealed returns a file with a sound header round any body.
func sealed(version uint32, body []byte) []byte {
	return bytesOf(seal(version, verbatim{section(body)}))
}

func TestASavedBrainOpensWhole(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new folder", "brain")
	file, newborn, err := Open(path, brain.Defaults())
	require.NoError(t, err)
	require.Empty(t, newborn.Brain.Labels())
	m := taught(t, 30)
	save(t, file, m.Snapshot())

	_, _, err = Open(path, brain.Defaults())
	require.ErrorContains(t, err, "in use by another wwn")
	require.NoError(t, file.Close())

	back, err := Read(path, brain.Defaults())
	require.NoError(t, err)
	require.Equal(t, encoded(m), encoded(back))
	info, err := os.Stat(path)
	require.NoError(t, err)
	require.Equal(t, os.FileMode(0o600), info.Mode().Perm(), "it holds pictures")
}

func TestAFileThatDoesNotOpenIsLeftAlone(t *testing.T) {
	good := encoded(taught(t, 1))
	newer := sealed(version+1, []byte("whatever comes"))
	for want, data := range map[error][]byte{ErrNewer: newer, ErrDamaged: good[:len(good)/2], ErrForeign: []byte("my thesis")} {
		path := filepath.Join(t.TempDir(), "brain")
		require.NoError(t, os.WriteFile(path, data, 0o600))
		file, _, err := Open(path, brain.Defaults())
		require.ErrorIs(t, err, want)
		require.Nil(t, file)
		after, _ := os.ReadFile(path)
		require.Equal(t, data, after)
	}
}

func TestAnyFlippedBitOrCutIsNoticed(t *testing.T) {
	good := encoded(taught(t, 1))
	rapid.Check(t, func(t *rapid.T) {
		data, at := bytes.Clone(good), rapid.OneOf(rapid.IntRange(0, 30), rapid.IntRange(0, len(good)-1)).Draw(t, "at")
		if data[at] ^= 1 << rapid.IntRange(0, 7).Draw(t, "bit"); rapid.Bool().Draw(t, "cut") {
			data = data[:at]
		}
		_, err := Check(section(data))
		require.True(t, errors.Is(err, ErrDamaged) || errors.Is(err, ErrForeign), "%v would not fall back to the backup", err)
	})
}

func TestAFailedSaveKeepsTheOldFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "brain")
	file, _, err := Open(path, brain.Defaults())
	require.NoError(t, err)
	defer file.Close()
	old := taught(t, 1)
	save(t, file, old.Snapshot())
	require.NoError(t, os.Mkdir(path+".new", 0o700))
	require.ErrorContains(t, errOf(file.Save(taught(t, 2).Snapshot())), "could not be saved")
	after, _ := os.ReadFile(path)
	require.Equal(t, encoded(old), after)
}

func TestTheAlbumIsBoundedAndKeepsNovelViews(t *testing.T) {
	var a Album
	film(t, 1, func(f *scene.Frame, owl scene.Box) {
		a.Add(f, "other", brain.Lesson{Box: owl, IsNew: false})
		for i := range 200 {
			f.Taken += photoInterval
			a.Add(f, "owl", brain.Lesson{Box: owl, IsNew: i%20 == 0})
		}
	})
	count := map[any]int{}
	for _, p := range a.Photos() {
		count[p.Label]++
		count[p.Novel]++
	}
	require.Equal(t, []int{1, photosEach, 10}, []int{count["other"], count["owl"], count[true]})
}

func TestTheAlbumAloneCanTeachANewBrain(t *testing.T) {
	newborn, _ := Newborn(brain.Defaults())
	original := taught(t, 90)
	file, err := Check(section(encoded(original)))
	require.NoError(t, err)
	require.NoError(t, errors.Join(merge(newborn, file), original.Restore(original.Snapshot(), "")))
	const frames = 300
	var overlaps [2]float64
	film(t, frames, func(f *scene.Frame, owl scene.Box) {
		for i, m := range []*Memory{original, newborn} {
			p, _ := m.Brain.See(brain.Input{Frame: f})
			overlaps[i] += p.Box.Overlap(owl) / frames
		}
	})
	require.Greater(t, overlaps[0], 0.8)
	require.InDelta(t, overlaps[0], overlaps[1], 0.03)
}

func merge(m *Memory, other Contents) error {
	merging, err := m.Merging(other)
	if err != nil {
		return err
	}
	return merging.Finish()
}

func save(t *testing.T, f *File, s Snapshot) {
	_, err := f.Save(s)
	require.NoError(t, err)
}

func errOf[T any](_ T, err error) error { return err }
