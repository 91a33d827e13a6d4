package main

import (
	"os"
	"path/filepath"
	"strings"
)

const separator = string(filepath.Separator)

// mostLinks ends a loop of symbolic links. Linux follows as many.
const mostLinks = 40

// realPath returns the absolute path, free of symbolic links, of the file that writing to a path would reach.
// Unlike filepath.EvalSymlinks, it works where the file, its folder or a link's target does not exist yet.
func realPath(path string) string {
	if !filepath.IsAbs(path) {
		working, _ := os.Getwd()
		path = working + separator + path // Joining would clean away a ".." that follows a link.
	}
	for range mostLinks {
		next, followed := followFirstLink(path)
		if !followed {
			break
		}
		path = next
	}
	return filepath.Clean(path)
}

// followFirstLink puts the target of an absolute path's first symbolic link in its place, if it has one.
func followFirstLink(path string) (next string, followed bool) {
	volume := filepath.VolumeName(path)
	names := strings.Split(filepath.FromSlash(path[len(volume):]), separator)
	folder := volume + separator
	for i, name := range names {
		step := filepath.Join(folder, name)
		target, err := os.Readlink(step)
		if err != nil {
			folder = step
			continue
		}
		if !filepath.IsAbs(target) {
			target = folder + separator + target
		}
		return target + separator + strings.Join(names[i+1:], separator), true
	}
	return path, false
}
