package e2e

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestThePapersExperiment(t *testing.T) {
	t.Parallel()
	small := write(t, "small.toml", "[brain.fixed]\nside = 16\nfields = [5, 9]\nsmallest = 9\nlargest = 12")
	stdout, stderr, err := run(t, "paper", "--config", small, "--epochs", "2", "--json")
	require.NoError(t, err)
	require.Empty(t, stderr)
	lines := strings.Split(strings.TrimSpace(stdout), "\n")
	require.Len(t, lines, 4)
	var last map[string]float64
	require.NoError(t, json.Unmarshal([]byte(lines[3]), &last))
	require.Equal(t, []string{"alpha", "epoch", "location_error", "recognition", "scale_error", "utilization"}, slices.Sorted(maps.Keys(last)))
	require.Equal(t, []float64{2, 0.3}, []float64{last["epoch"], last["alpha"]})
	require.Greater(t, last["recognition"], 0.9)

	figures := t.TempDir()
	stdout, _, err = run(t, "paper", "--config", small, "--epochs", "1", "--extensions", "--alphas", "0,0.2,0.4", "--shuffled", "--figures", figures)
	require.NoError(t, err)
	require.Regexp(t, `1 +0\.40 +shuffled +\d+\.\d%`, stdout)
	drawn, _ := filepath.Glob(filepath.Join(figures, "*.png"))
	require.Len(t, drawn, 4+3)

	_, stderr, err = run(t, "paper", "--alphas", "30")
	require.Error(t, err)
	require.Contains(t, stderr, "from 0 to 1")
}
