package store

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"wwn/brain"
	"wwn/internal/atomicfile"
	"wwn/scene"
)

var errCut = errors.New("the power is off")

// flaky is a disk that loses its power after some steps. It does them on the real disk, and keeps track of what would last.
type flaky struct {
	atomicfile.OS
	steps   int
	names   map[string]*content // as they are
	synced  map[string]*content // as of the folder's last sync
	pending []nameChange
	folder  string
}

// nameChange is a change to a folder's names, which lasts once that folder is synced.
type nameChange struct {
	folder string
	apply  func(map[string]*content)
}

type content struct{ written, synced []byte }

func newFlaky(t *testing.T, folder string, steps int) *flaky {
	d := &flaky{steps: steps, names: map[string]*content{}, folder: folder}
	require.NoError(t, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			data := contentOf(t, path)
			d.names[path] = &content{data, data}
		}
		return err
	}))
	d.synced = maps.Clone(d.names)
	return d
}

func (d *flaky) step(do func() error, fake func()) error {
	if d.steps--; d.steps < 0 {
		return errCut
	}
	err := do()
	if err == nil {
		fake()
	}
	return err
}

func (d *flaky) rename(path string, change func(map[string]*content)) {
	change(d.names)
	d.pending = append(d.pending, nameChange{filepath.Dir(path), change})
}

func (d *flaky) Write(path string, what io.WriterTo) error {
	return d.step(func() error { return d.OS.Write(path, what) }, func() {
		data, _ := os.ReadFile(path)
		if c := (&content{}); d.names[path] == nil {
			d.rename(path, func(names map[string]*content) { names[path] = c })
		}
		d.names[path].written, d.names[path].synced = data, nil
	})
}

func (d *flaky) Sync(path string) error {
	return d.step(func() error { return nil }, func() {
		if c := d.names[path]; c != nil {
			c.synced = c.written
		}
		d.pending = slices.DeleteFunc(d.pending, func(change nameChange) bool {
			if change.folder == path {
				change.apply(d.synced)
			}
			return change.folder == path
		})
	})
}

func (d *flaky) Rename(from, to string) error {
	return d.step(func() error { return d.OS.Rename(from, to) }, func() {
		c := d.names[from]
		d.rename(to, func(names map[string]*content) {
			if names[to] = c; names[from] == c {
				delete(names, from)
			}
		})
	})
}

func (d *flaky) Remove(path string) error {
	return d.step(func() error { return d.OS.Remove(path) }, func() { d.rename(path, func(names map[string]*content) { delete(names, path) }) })
}

// aftermaths returns a folder for each way that the disk could be found: with any
// choice of the changes of name that were not synced, and half of any content that was not.
func (d *flaky) aftermaths(t *testing.T) (folders []string) {
	for choice := range 1 << len(d.pending) {
		names, folder := maps.Clone(d.synced), t.TempDir()
		for i, change := range d.pending {
			if choice>>i&1 == 1 {
				change.apply(names)
			}
		}
		for path, c := range names {
			data := c.synced
			if data == nil {
				data = c.written[:len(c.written)/2]
			}
			copied := folder + strings.TrimPrefix(path, d.folder)
			require.NoError(t, errors.Join(os.MkdirAll(filepath.Dir(copied), 0o700), os.WriteFile(copied, data, 0o600)))
		}
		folders = append(folders, folder)
	}
	return folders
}

// cutEverywhere saves a snapshot in a copy of a folder, with the power cut at each step in turn.
// It returns what could be left, each of which must open with the labels from before or, as it must if the save succeeded, the new ones.
func cutEverywhere(t *testing.T, start string, s Snapshot) (left []string) {
	before, err := Read(filepath.Join(start, "brain"), brain.Defaults())
	require.NoError(t, err)
	for steps, saved := 0, false; !saved; steps++ {
		folder := t.TempDir()
		require.NoError(t, os.CopyFS(folder, os.DirFS(start)))
		disk := newFlaky(t, folder, steps)
		file, _, err := open(disk, filepath.Join(folder, "brain"), brain.Defaults())
		require.NoError(t, err)
		saved = errOf(file.Save(s)) == nil
		require.NoError(t, file.Close())
		for _, aftermath := range disk.aftermaths(t) {
			m, err := Read(filepath.Join(aftermath, "brain"), brain.Defaults())
			require.NoError(t, err, "after %d steps", steps)
			if labels := m.Brain.Labels(); saved || !slices.Equal(labels, before.Brain.Labels()) {
				require.Equal(t, s.network.Labels(), labels, "after %d steps", steps)
			}
			left = append(left, aftermath)
		}
	}
	return left
}

func TestAPowerCutAtEveryStepOfTwoSavesInARow(t *testing.T) {
	one, two, three := knowing(t, 1).Snapshot(), knowing(t, 2).Snapshot(), knowing(t, 3).Snapshot()
	sound, damaged := t.TempDir(), t.TempDir()
	for _, folder := range []string{sound, damaged} {
		file, _, err := Open(filepath.Join(folder, "brain"), brain.Defaults())
		require.NoError(t, err)
		save(t, file, one)
		save(t, file, one)
		require.NoError(t, file.Close())
	}
	require.NoError(t, os.Truncate(filepath.Join(damaged, "brain"), 100))
	cases := 0
	for _, start := range []string{t.TempDir(), sound, damaged} {
		for _, aftermath := range cutEverywhere(t, start, three) {
			cases += 1 + len(cutEverywhere(t, aftermath, two)) // which forgets a name
		}
	}
	t.Logf("%d states of the disk", cases)
}

func TestADamagedFileGivesWayToTheSaveBeforeAndIsKept(t *testing.T) {
	path := savedTwice(t)
	for n, damage := range []string{"", "WWNBRAIN\x01\x00\x00\x00 and so on, for a while"} {
		require.NoError(t, os.WriteFile(path, []byte(damage), 0o600))
		file, m, err := Open(path, brain.Defaults())
		require.NoError(t, errors.Join(err, file.Close()))
		require.Len(t, m.Brain.Labels(), 1)
		name := []string{"brain.damaged-1", "brain.damaged-2"}[n]
		require.ErrorContains(t, m.Damage, "kept as "+name)
		kept, err := os.ReadFile(filepath.Join(filepath.Dir(path), name))
		require.NoError(t, err)
		require.Equal(t, damage, string(kept))
	}
}

func TestWhatIsForgottenLeavesTheBackupToo(t *testing.T) {
	path := filepath.Join(t.TempDir(), "brain")
	file, _, err := Open(path, brain.Defaults())
	require.NoError(t, err)
	defer file.Close()
	save(t, file, knowing(t, 2).Snapshot())
	save(t, file, knowing(t, 1).Snapshot())
	m, err := readOne(backup(path), brain.Defaults())
	require.NoError(t, err)
	require.Len(t, m.Brain.Labels(), 1)
}

// knowing returns a memory with so many names.
func knowing(t *testing.T, names int) *Memory {
	m := taught(t, 0)
	film(t, names, func(f *scene.Frame, owl scene.Box) {
		require.NoError(t, errOf(m.Brain.See(brain.Input{Frame: f, Supervision: brain.ThisIs(fmt.Sprint("owl ", f.Number), owl)})))
	})
	require.Len(t, m.Brain.Labels(), names)
	return m
}

// savedTwice returns a brain file with two names, whose backup has one.
func savedTwice(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "brain")
	file, _, err := Open(path, brain.Defaults())
	require.NoError(t, err)
	save(t, file, knowing(t, 1).Snapshot())
	save(t, file, knowing(t, 2).Snapshot())
	require.NoError(t, file.Close())
	return path
}

func TestADeletedBrainStartsAnewAndItsBackupIsKept(t *testing.T) {
	path := savedTwice(t)
	require.NoError(t, os.Remove(path))
	file, m, err := Open(path, brain.Defaults())
	require.NoError(t, errors.Join(err, file.Close()))
	require.Empty(t, m.Brain.Labels())
	require.ErrorContains(t, m.Damage, "kept as brain.deleted")
	kept, err := Read(path+".deleted", brain.Defaults())
	require.NoError(t, err)
	require.Len(t, kept.Brain.Labels(), 1)
}

func TestALinkFindsItsBrainBetweenASavesRenames(t *testing.T) {
	path, link := savedTwice(t), filepath.Join(t.TempDir(), "link")
	target, err := filepath.Rel(filepath.Dir(link), path)
	require.NoError(t, errors.Join(err, os.Symlink(target, link), os.Rename(path, atomicfile.Draft(path))))
	file, m, err := Open(link, brain.Defaults())
	require.NoError(t, err)
	defer file.Close()
	require.Len(t, m.Brain.Labels(), 2)
	save(t, file, m.Snapshot())
	require.NoError(t, errOf(os.Readlink(link)))
	require.FileExists(t, path)
}
