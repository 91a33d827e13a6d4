package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"wwn/internal/measure/needs"
)

// Each example is copied out into a module of its own, which uses a clone of the project, as docs/library.md says.
func TestTheExamplesWorkInModulesOfTheirOwn(t *testing.T) {
	t.Parallel()
	do := func(folder, program string, args ...string) string {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), program, args...)
		cmd.Dir = folder
		printed, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s %v: %s", program, args, printed)
		return string(printed)
	}
	// The files as they are now are committed to a repository of the test's own, since the project's may lack changes or be absent.
	git, origin, clone := needs.Program(t, "git"), t.TempDir(), filepath.Join(t.TempDir(), "wwn")
	do(origin, git, "init", "--quiet", "--bare")
	inProject := []string{"--git-dir", origin, "--work-tree", ".", "-c", "user.name=test", "-c", "user.email=test@example.invalid"}
	do("..", git, append(inProject, "add", "--all")...)
	do("..", git, append(inProject, "commit", "--quiet", "--no-gpg-sign", "--message", "The project as it is")...)
	do(origin, git, "clone", "--quiet", "file://"+origin, clone)

	runExample := func(name string) string {
		module := filepath.Join(t.TempDir(), name)
		require.NoError(t, os.CopyFS(module, os.DirFS(filepath.Join(clone, "examples", name))))
		do(module, "go", "mod", "init", "example.invalid/"+name)
		do(module, "go", "mod", "edit", "-require", "wwn@v0.0.0", "-replace", "wwn="+clone)
		require.NoError(t, os.WriteFile(filepath.Join(module, "go.sum"), read(t, filepath.Join(clone, "go.sum")), 0o600))
		return do(module, "go", "run", "-mod=mod", ".")
	}
	numbers := func(printed, pattern string) (found []float64) {
		groups := regexp.MustCompile(pattern).FindStringSubmatch(printed)
		require.NotNil(t, groups, printed)
		for _, group := range groups[1:] {
			n, _ := strconv.ParseFloat(group, 64)
			found = append(found, n)
		}
		return found
	}

	box := numbers(runExample("embed"), `frame 50: "flag" at \((\d+),(\d+)\)-\((\d+),(\d+)\)`)
	require.InDeltaSlice(t, []float64{190, 90, 250, 138}, box, 4)

	printed := runExample("gobot")
	require.Contains(t, printed, `sees "flag"`)
	bearings := numbers(printed, `the flag is at (\d+)°, and the head at (\d+)°`)
	require.Greater(t, bearings[0], 20.0)
	require.InDelta(t, bearings[0], bearings[1], 4)
}
