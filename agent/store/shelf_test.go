package store

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"wwn/brain"
)

// setAside puts a brain on a file's shelf, and returns a snapshot of another that lists it.
func setAside(file *File, old, next *Memory) (Snapshot, error) {
	aside, _, err := file.Shelf().Put(old.Snapshot())
	s := next.Snapshot()
	s.setAside = old.SetAside.With(aside)
	return s, err
}

// anyFileHas reports whether some bytes are in any file under a folder.
func anyFileHas(t *testing.T, folder string, data []byte) (found bool) {
	require.NoError(t, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		found = found || err == nil && !entry.IsDir() && bytes.Contains(contentOf(t, path), data)
		return err
	}))
	return found
}

func TestARenameThatASetAsideBrainCannotFollowIsRefused(t *testing.T) {
	s := knowing(t, 1).Snapshot()
	s.setAside = s.setAside.With(shelved("file", []string{"owl 0", "owl 1"}, Album{}))
	require.ErrorContains(t, errOf(s.Renamed("owl 0", "owl 1")), "set aside has both")
}

func TestRenamingAndForgettingReachTheBrainsThatAreSetAside(t *testing.T) {
	folder := t.TempDir()
	file, _, err := Open(filepath.Join(folder, "brain"), brain.Defaults())
	require.NoError(t, err)
	defer file.Close()
	old := knowing(t, 1)
	other, err := Check(section(encoded(taught(t, 3))))
	require.NoError(t, err)
	require.NoError(t, merge(old, other))
	photo := old.Album.Photos()[0].JPEG
	s, err := setAside(file, old, taught(t, 3))
	require.NoError(t, err)
	broughtBack := func() []string {
		save(t, file, s)
		back, err := file.Shelf().Load(s.setAside.Brains[0], brain.Defaults().Parameters)
		require.NoError(t, err)
		return back.Brain.Labels()
	}

	s, err = s.Renamed("owl", "bird")
	require.NoError(t, err)
	require.Equal(t, []string{"owl 0", "bird"}, broughtBack())
	require.True(t, anyFileHas(t, folder, photo))

	s, err = s.Without("bird")
	require.NoError(t, err)
	require.Equal(t, []string{"owl 0"}, broughtBack())
	require.False(t, anyFileHas(t, folder, photo) || anyFileHas(t, folder, []byte("bird")))
}

func TestAPowerCutAtEveryStepOfASwapLosesNeitherBrain(t *testing.T) {
	start := savedTwice(t) // It has two names.
	next := knowing(t, 3)
	cases := 0
	for steps, saved := 0, false; !saved; steps++ {
		folder := t.TempDir()
		require.NoError(t, os.CopyFS(folder, os.DirFS(filepath.Dir(start))))
		disk := newFlaky(t, folder, steps)
		file, old, err := open(disk, filepath.Join(folder, "brain"), brain.Defaults())
		require.NoError(t, err)
		s, err := setAside(file, old, next)
		saved = err == nil && errOf(file.Save(s)) == nil
		require.NoError(t, file.Close())

		for _, aftermath := range disk.aftermaths(t) {
			file, m, err := Open(filepath.Join(aftermath, "brain"), brain.Defaults())
			require.NoError(t, err, "after %d steps", steps)
			names := []int{len(m.Brain.Labels())}
			for _, aside := range m.SetAside.Brains {
				back, err := file.Shelf().Load(aside, brain.Defaults().Parameters)
				require.NoError(t, err, "after %d steps", steps)
				names = append(names, len(back.Brain.Labels()))
			}
			require.True(t, slices.Contains(names, 2) && (!saved || names[0] == 3), "after %d steps the brains have %v names", steps, names)
			require.NoError(t, file.Close())
			cases++
		}
	}
	t.Logf("%d states of the disk", cases)
}

func TestABrainThatWasDroppedStaysGoneThroughAPowerCut(t *testing.T) {
	path := savedTwice(t)
	file, old, err := Open(path, brain.Defaults())
	require.NoError(t, err)
	s, err := setAside(file, old, taught(t, 1))
	require.NoError(t, err)
	save(t, file, s)
	shelved := file.shelf.path(s.setAside.Brains[0].File)
	content := contentOf(t, shelved)
	s.setAside = s.setAside.Without(s.setAside.Brains[0])
	save(t, file, s)
	require.NoError(t, errors.Join(file.Close(), os.WriteFile(shelved, content, 0o600))) // The deletion had not reached the disk.

	file, m, err := Open(path, brain.Defaults())
	require.NoError(t, errors.Join(err, file.Close()))
	require.Empty(t, m.SetAside.Brains)
	require.NoFileExists(t, shelved)
}

func TestALargeFileThatIsNoBrainIsRefusedFromItsHeader(t *testing.T) {
	counted := &counting{}
	_, err := Check(io.NewSectionReader(counted, 0, 900<<20))
	require.ErrorIs(t, err, ErrForeign)
	require.Equal(t, headSize, counted.bytes)
}

// counting is a file of zeros that counts how much of it is read.
type counting struct{ bytes int }

func (c *counting) ReadAt(p []byte, _ int64) (int, error) {
	c.bytes += len(p)
	return len(p), nil
}
