// Package atomicfile writes private files that survive a power cut.
package atomicfile

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

// Disk is the steps that a save is made of, so that a test can cut the power between any two.
type Disk interface {
	// Write makes a file that only its owner may read, or replaces its content.
	Write(path string, content io.WriterTo) error
	// Sync makes a file's content, or a folder's names, last.
	Sync(path string) error
	Rename(from, to string) error
	Remove(path string) error
}

// Draft returns where a file's next content is written first. It is one name, so that crashes leave no heap of drafts.
func Draft(path string) string { return path + ".new" }

// Write replaces a file. Whenever the power fails, the old or the new one is there whole.
func Write(path string, data []byte) error { return Replace(OS{}, path, bytes.NewReader(data), "") }

// Replace is Write on any disk. If old is not empty, the file that was there gets that name.
// A power cut may then also leave no file at path, but a whole draft.
func Replace(disk Disk, path string, content io.WriterTo, old string) error {
	if err := WriteDraft(disk, path, content); err != nil {
		return err
	}
	return Commit(disk, path, old)
}

// WriteDraft is the first half of Replace: it writes the next content beside the file.
func WriteDraft(disk Disk, path string, content io.WriterTo) error {
	draft := Draft(path)
	err := disk.Write(draft, content)
	if err == nil {
		err = disk.Sync(draft)
	}
	if err != nil {
		_ = disk.Remove(draft) // This gives its space back, and there may be none to remove.
	}
	return err
}

// Commit is the second half of Replace: it puts the draft in the file's place.
func Commit(disk Disk, path, old string) (err error) {
	draft, folder := Draft(path), filepath.Dir(path)
	if old != "" {
		err = disk.Sync(folder)
		if err == nil {
			err = disk.Rename(path, old)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if err := disk.Rename(draft, path); err != nil {
		return err
	}
	return disk.Sync(folder)
}

// OS is the real disk.
type OS struct{}

// Write implements [Disk].
func (OS) Write(path string, content io.WriterTo) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	const bufferSize = 128 << 10
	buffered := bufio.NewWriterSize(file, bufferSize)
	_, err = content.WriteTo(buffered)
	if err == nil {
		err = buffered.Flush()
	}
	return errors.Join(err, file.Close())
}

// Rename implements [Disk].
func (OS) Rename(from, to string) error { return os.Rename(from, to) }

// Remove implements [Disk].
func (OS) Remove(path string) error { return os.Remove(path) }

// Sync implements [Disk].
func (OS) Sync(path string) error {
	mode := os.O_RDWR // Windows syncs only what may be written, and so no folder
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		mode = os.O_RDONLY
		if runtime.GOOS == "windows" {
			return nil
		}
	}
	file, err := os.OpenFile(path, mode, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}
