package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"wwn/brain"
	"wwn/internal/atomicfile"
)

// Read returns the memory in a file, or a newborn one if there is no such file.
func Read(path string, s brain.Settings) (*Memory, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Newborn(s)
	}
	if err == nil && (!info.Mode().IsRegular() || info.Size() > largestFile) {
		err = ErrForeign
	}
	var data []byte
	if err == nil {
		data, err = os.ReadFile(path)
	}
	var m *Memory
	if err == nil {
		m, err = decode(data, s)
	}
	if err != nil {
		return nil, fmt.Errorf("brain %s: %w (the file was left as it is; name another with --brain to start afresh)", path, err)
	}
	return m, nil
}

// File is a brain file that this process alone may write. The only way to get
// one is to read it, so a file that does not open is never overwritten.
type File struct {
	path string
	lock *flock.Flock
}

// Open claims a brain file, making its folder if need be, and reads it as Read does.
func Open(path string, s brain.Settings) (*File, *Memory, error) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target // a save replaces the file, and must not replace a link to it
	}
	f := &File{path, flock.New(path + ".lock")}
	claimed, err := false, os.MkdirAll(filepath.Dir(path), 0o700)
	if err == nil {
		claimed, err = f.lock.TryLock()
	}
	if err != nil {
		return nil, nil, fmt.Errorf("brain %s cannot be written: %w", path, err)
	}
	if !claimed {
		return nil, nil, fmt.Errorf("brain %s is in use by another wwn: stop that one, or name another file with --brain", path)
	}
	m, err := Read(path, s)
	if err != nil {
		return nil, nil, errors.Join(err, f.Close(), os.Remove(f.lock.Path()))
	}
	return f, m, nil
}

// Close gives up the claim.
func (f *File) Close() error { return f.lock.Close() }

// Save replaces the file. Whenever the power fails, the old or the new one is there whole.
func (f *File) Save(s Snapshot) error {
	data, err := s.encode()
	if err == nil {
		err = atomicfile.Write(f.path, data)
	}
	if err != nil {
		return fmt.Errorf("the brain could not be saved: %w", err)
	}
	return nil
}
