package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"wwn/internal/atomicfile"
)

// A brain that is taught again loses what it had taught itself, and the release that wrote it cannot open the result.
// So its file is first copied, byte for byte, to one beside the robot's own.

// originalInfix comes between the path of the robot's brain file and an original's checksum.
const originalInfix = ".old-"

// forgotten is a thing that has been forgotten, by its last name and the checksum of its first photo.
type forgotten struct {
	label  string
	origin uint32
}

// KeepOriginal copies a brain file, if it is outdated. The copy is named after its checksum, so doing this twice makes one copy.
func (sh *Shelf) KeepOriginal(c Contents) error {
	if !c.network.IsOutdated() {
		return nil
	}
	h, _, err := bodyOf(c.file)
	path := fmt.Sprintf("%s%s%08x", sh.brainPath, originalInfix, h.Checksum)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	}
	if err == nil && !exists(path) {
		err = atomicfile.Replace(sh.disk, path, verbatim{c.file}, "")
	}
	if err != nil {
		return fmt.Errorf("the brain is from an earlier release, and a copy of its file could not be kept: %w", err)
	}
	return nil
}

// deleteOriginals deletes each original that has pictures of a forgotten thing.
func (sh *Shelf) deleteOriginals(things []forgotten) error {
	folder, name := filepath.Split(sh.brainPath)
	entries, _ := os.ReadDir(filepath.Clean(folder)) // Without a folder there are no files.
	var failures []error
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), name+originalInfix) || !IsSideFile(name, entry.Name()) {
			continue
		}
		path, knowsOne := filepath.Join(folder, entry.Name()), false
		err := skim(path, func(c Contents) error {
			album, err := c.Album()
			knowsOne = slices.ContainsFunc(c.Labels(), func(label string) bool {
				origin := album.origin(label)
				return slices.ContainsFunc(things, func(f forgotten) bool { return f.label == label || f.origin == origin && origin != 0 })
			})
			return err
		})
		if knowsOne {
			err = sh.disk.Remove(path)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			failures = append(failures, fmt.Errorf("%s may still hold what was forgotten, since %w", path, err))
		}
	}
	return errors.Join(failures...)
}
