package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"wwn/agent/store"
)

// usedFile is a file that a command reads or writes. It need not exist yet.
type usedFile struct {
	role    string // This names it in a message, as "--lessons" or "the video" does.
	path    string // This is empty if the command was given no such file.
	written bool
	// hasSideFiles is set if it has files beside it as a brain does, such as a draft, a backup and a lock.
	hasSideFiles bool
}

func inputFile(role, path string) usedFile { return usedFile{role: role, path: path} }

func outputFile(role, path string) usedFile { return usedFile{role: role, path: path, written: true} }

// savedFile is an output that is saved by way of a draft, and may keep other files beside it.
func savedFile(role, path string) usedFile {
	return usedFile{role: role, path: path, written: true, hasSideFiles: true}
}

// checkOverwrites refuses a command's files if one that is written, or standard output, is also another of them.
func checkOverwrites(files ...usedFile) error {
	var footprints []footprint
	for _, file := range files {
		if file.path != "" {
			footprints = append(footprints, footprintOf(file))
		}
	}
	if stdout, err := os.Stdout.Stat(); err == nil && stdout.Mode().IsRegular() {
		footprints = append(footprints, footprint{role: "standard output", written: true, existing: []fs.FileInfo{stdout}})
	}
	for i, writer := range footprints {
		if !writer.written {
			continue
		}
		for j, other := range footprints {
			if i != j && (writer.covers(other) || other.covers(writer)) {
				return overwriteError(writer.usedFile, other.usedFile)
			}
		}
	}
	return nil
}

func overwriteError(writer, other usedFile) error {
	err := fmt.Errorf("%s would overwrite %s: give one of them another name", writer, other)
	for _, file := range []usedFile{other, writer} {
		if file.hasSideFiles {
			return fmt.Errorf("%w, since %s also has files beside it, such as %s.new", err, file.role, filepath.Base(file.path))
		}
	}
	return err
}

func (f usedFile) String() string { return strings.TrimSpace(f.role + " " + f.path) }

// footprint is all that a used file takes up on disk, by whatever name that is reached.
type footprint struct {
	usedFile
	paths    []string      // These are its own real path and those of its side files.
	stems    []string      // The real path of a side file that does not exist yet will be one of these and a suffix.
	folders  []string      // All that is under these belongs to it.
	existing []fs.FileInfo // These tell a hard link.
}

func footprintOf(file usedFile) footprint {
	f := footprint{usedFile: file}
	f.add(file.path)
	if !file.hasSideFiles {
		return f
	}
	folder, name := filepath.Split(file.path)
	unfollowed := filepath.Join(realPath(folder), name)
	for _, path := range []string{realPath(file.path), unfollowed} {
		f.stems = append(f.stems, foldCase(path))
		f.addSideFiles(path)
	}
	return f
}

func (f *footprint) add(path string) {
	f.paths = append(f.paths, foldCase(realPath(path)))
	if info, err := os.Stat(path); err == nil {
		f.existing = append(f.existing, info)
	}
}

// addSideFiles adds the side files that exist, and all that is in those that are folders. Any of them may be a link.
func (f *footprint) addSideFiles(path string) {
	folder, name := filepath.Split(path)
	entries, _ := os.ReadDir(folder) // A folder that is not there yet has none.
	for _, entry := range entries {
		if !store.IsSideFile(name, entry.Name()) {
			continue
		}
		side := realPath(folder + entry.Name())
		f.folders = append(f.folders, foldCase(side)+separator)
		_ = filepath.WalkDir(side, func(inner string, _ fs.DirEntry, _ error) error {
			f.add(inner)
			return nil
		})
	}
}

// covers reports whether any part of another footprint lies in this one.
func (f footprint) covers(other footprint) bool {
	for _, path := range other.paths {
		isSideFile := slices.ContainsFunc(f.stems, func(stem string) bool { return store.IsSideFile(stem, path) })
		isInFolder := slices.ContainsFunc(f.folders, func(folder string) bool { return strings.HasPrefix(path, folder) })
		if isSideFile || isInFolder || slices.Contains(f.paths, path) {
			return true
		}
	}
	for _, info := range other.existing {
		if slices.ContainsFunc(f.existing, func(own fs.FileInfo) bool { return os.SameFile(own, info) }) {
			return true
		}
	}
	return false
}

// foldCase makes paths equal that differ only in case, on the systems whose disks usually ignore it.
func foldCase(path string) string {
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		return strings.ToLower(path)
	}
	return path
}
