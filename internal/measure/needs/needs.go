// Package needs lets a test depend on an optional program, or on having a long time.
package needs

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// InCI reports whether every test must run, with all its cases.
func InCI() bool { return os.Getenv("CI") != "" }

// Missing skips a test for want of something, or fails it where CI is set, since CI installs everything.
func Missing(t testing.TB, what string) {
	t.Helper()
	if InCI() {
		t.Fatalf("%s is not installed", what)
	}
	t.Skipf("%s is not installed", what)
}

// Program returns the path of the first of the named programs that is installed.
func Program(t testing.TB, names ...string) string {
	t.Helper()
	for _, name := range names {
		for _, candidate := range []string{name, filepath.Join("/usr/sbin", name)} {
			if path, err := exec.LookPath(candidate); err == nil {
				return path
			}
		}
	}
	Missing(t, names[0])
	return ""
}

// Sample returns all of a test's cases where CI is set, and elsewhere every third, so that make test is quick.
func Sample[T any](cases []T) (sample []T) {
	for i, each := range cases {
		if i%3 == 0 || InCI() {
			sample = append(sample, each)
		}
	}
	return sample
}

// Soaking reports whether the long tests are wanted, as make soak wants them.
func Soaking() bool { return os.Getenv("WWN_SOAK") != "" }

// Size returns how large a test is to be: quick, or long when soaking.
func Size[T any](quick, long T) T {
	if Soaking() {
		return long
	}
	return quick
}
