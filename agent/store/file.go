package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/gofrs/flock"

	"wwn/brain"
	"wwn/internal/atomicfile"
)

// backup returns where the save before the last is.
func backup(path string) string { return path + ".bak" }

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// resolve follows links, even to a file that is not there. A save replaces the file, and must not replace a link to it.
func resolve(path string) string {
	const mostLinks = 16
	for range mostLinks {
		target, err := os.Readlink(path)
		if err != nil {
			break
		} else if !filepath.IsAbs(target) {
			folder, _ := filepath.EvalSymlinks(filepath.Dir(path)) // it holds the link, so it is there
			target = filepath.Join(folder, target)
		}
		path = target
	}
	return path
}

func readOne(path string, s brain.Settings) (*Memory, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() || info.Size() > largestFile {
		return nil, ErrForeign
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return decode(data, s)
}

// Read returns the memory in a file, or a newborn one if there is no such file.
// If the file is damaged it returns the save before, whose Damage says so.
func Read(path string, s brain.Settings) (*Memory, error) {
	path = resolve(path)
	m, err := readOne(path, s)
	if errors.Is(err, fs.ErrNotExist) {
		// A save that was cut short between its two renames has left a whole draft.
		if m, err = readOne(atomicfile.Draft(path), s); errors.Is(err, fs.ErrNotExist) || err != nil && !exists(backup(path)) {
			return Newborn(s)
		}
	}
	if errors.Is(err, ErrDamaged) || errors.Is(err, ErrForeign) || errors.Is(err, syscall.EIO) {
		if m, unusable := readOne(backup(path), s); unusable == nil {
			m.Damage = fmt.Errorf("%s was not used, since %w; the save before it was, so the last lessons may be missing", path, err)
			return m, nil
		}
	}
	if err != nil {
		return nil, fmt.Errorf("brain %s: %w (the file was left as it is; name another with --brain to start afresh)", path, err)
	}
	return m, nil
}

// File is a brain file that this process alone may write. The only way to get
// one is to read it, so a file that does not open is never overwritten.
type File struct {
	path   string
	disk   atomicfile.Disk
	lock   *flock.Flock
	old    string   // where the next save puts the file that is there
	labels []string // in that file
}

// Open claims a brain file, making its folder if need be, and reads it as Read does.
// A full or read-only disk is no error yet: each save reports it.
func Open(path string, s brain.Settings) (*File, *Memory, error) {
	return open(atomicfile.OS{}, path, s)
}

func open(disk atomicfile.Disk, path string, s brain.Settings) (*File, *Memory, error) {
	path = resolve(path)
	f := &File{path: path, disk: disk, lock: flock.New(path + ".lock"), old: backup(path)}
	if err := f.claim(); err != nil && !errors.Is(err, syscall.EROFS) && !errors.Is(err, syscall.ENOSPC) {
		return nil, nil, err
	}
	m, err := Read(path, s)
	if err != nil {
		_, _ = f.Close(), os.Remove(f.lock.Path()) // it may not be a brain at all, so leave nothing beside it
		return nil, nil, err
	}
	switch f.labels = m.Snapshot().allLabels(); {
	case !exists(path) && !exists(atomicfile.Draft(path)) && disk.Rename(backup(path), path+".deleted") == nil:
		// Whoever deleted it may have meant to, but the next saves must not write over the only copy.
		m.Damage = fmt.Errorf("%s is missing, so the brain is a new one. An earlier save is kept as %s.deleted", path, filepath.Base(path))
	case m.Damage != nil:
		for n := 1; n == 1 || exists(f.old); n++ {
			f.old = fmt.Sprintf("%s.damaged-%d", path, n)
		}
		m.Damage = fmt.Errorf("%w. The damaged file is kept as %s", m.Damage, filepath.Base(f.old))
		_, _ = f.Save(m.Snapshot()) // if this fails, the next save moves it
	}
	return f, m, nil
}

func (f *File) claim() error {
	claimed, err := false, os.MkdirAll(filepath.Dir(f.path), 0o700)
	if err == nil {
		claimed, err = f.lock.TryLock()
	}
	if err != nil {
		return fmt.Errorf("brain %s cannot be written: %w", f.path, err)
	} else if !claimed {
		return fmt.Errorf("brain %s is in use by another wwn: stop that one, or name another file with --brain", f.path)
	}
	return nil
}

// Gone reports whether the file has been deleted.
func (f *File) Gone() bool { return !exists(f.path) }

// Close gives up the claim.
func (f *File) Close() error { return f.lock.Close() }

// Save replaces the file, and returns its size. Whenever the power fails, Read finds the old memory or the new one.
func (f *File) Save(s Snapshot) (int, error) {
	data, err := s.encode()
	if err == nil {
		err = f.claim()
	}
	if exists(f.old) { // a save that failed late has moved the damaged file already
		f.old = backup(f.path)
	}
	if draft := atomicfile.Draft(f.path); err == nil && !exists(f.path) && exists(draft) { // it may be the only copy, and is about to be written over
		if _, unusable := readOne(draft, brain.Defaults()); unusable == nil {
			err = errors.Join(f.disk.Rename(draft, f.path), f.disk.Sync(filepath.Dir(f.path)))
		}
	}
	if err == nil {
		err = atomicfile.Replace(f.disk, f.path, data, f.old)
	}
	if err != nil {
		return 0, fmt.Errorf("the brain could not be saved: %w", err)
	}
	labels := s.allLabels()
	if slices.ContainsFunc(f.labels, func(l string) bool { return !slices.Contains(labels, l) }) {
		// The pictures of what is forgotten must not stay in the backup.
		if err := atomicfile.Replace(f.disk, backup(f.path), data, ""); err != nil {
			return 0, fmt.Errorf("what was forgotten could not be erased from %s: %w", backup(f.path), err)
		}
	}
	f.old, f.labels = backup(f.path), labels
	return len(data), nil
}

// allLabels returns the names in the brain, and in the one set aside.
func (s Snapshot) allLabels() []string {
	if s.previous != nil {
		return append(s.network.Labels(), s.previous.network.Labels()...)
	}
	return s.network.Labels()
}
