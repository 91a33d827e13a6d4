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

// originals returns the paths of the copies, and of any drafts of them.
func (sh *Shelf) originals() (paths []string) {
	folder, name := filepath.Split(sh.brainPath)
	entries, _ := os.ReadDir(filepath.Clean(folder)) // Without a folder there are no files.
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), name+originalInfix) && IsSideFile(name, entry.Name()) {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths
}

// deleteHalfCopies deletes the drafts of originals that a crash has left.
func (sh *Shelf) deleteHalfCopies() {
	for _, path := range sh.originals() {
		if strings.HasSuffix(path, atomicfile.Draft("")) {
			_ = sh.disk.Remove(path) // It is tried again at the next start.
		}
	}
}

// deleteOriginals deletes each original that has pictures of a forgotten thing.
func (sh *Shelf) deleteOriginals(things []forgotten) error {
	var failures []error
	for _, path := range sh.originals() {
		knowsOne := false
		err := skim(path, func(c Contents) (err error) {
			knowsOne, err = c.knowsAny(things)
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

// knowsAny reports whether a file's brain, or a second one inside it, knows any of some things.
func (c Contents) knowsAny(things []forgotten) (bool, error) {
	album, err := c.Album()
	for _, label := range c.Labels() {
		origin := album.origin(label)
		isSame := func(thing forgotten) bool { return thing.label == label || origin != 0 && thing.origin == origin }
		if slices.ContainsFunc(things, isSame) {
			return true, nil
		}
	}
	if err != nil || c.fields[keyPrevious] == nil {
		return false, err
	}
	previous, err := contentsOf(c.fields[keyPrevious])
	if err != nil {
		return false, err
	}
	delete(previous.fields, keyPrevious) // No release nested them deeper.
	return previous.knowsAny(things)
}
