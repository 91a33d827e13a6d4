package agent

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"wwn/agent/store"
	"wwn/brain"
	"wwn/teacher/link"
)

func TestSelfTaughtViewsWaitAndLessonsDoNot(t *testing.T) {
	for _, bytes := range []int64{1, 500_000, 5 << 20, 100 << 20} {
		require.GreaterOrEqual(t, idleWait(bytes), 10*time.Minute)
		require.LessOrEqual(t, float64(bytes)*24/idleWait(bytes).Hours(), 1.001*(100<<20), "bytes a day")
	}
	path := filepath.Join(t.TempDir(), "brain")
	file, _, err := store.Open(path, brain.Defaults())
	require.NoError(t, err)
	defer file.Close()
	w := newWorld(t, 1)
	saves := func(due time.Duration, last bool) bool {
		r := &Robot{Agent: w.Agent, Link: &link.Link{}, File: file, idleDue: time.Now().Add(due)}
		r.save(last)
		return r.saving != nil && (<-r.saving).err == nil
	}
	require.False(t, saves(-time.Hour, true), "nothing has changed")
	w.selfTaught++
	require.False(t, saves(time.Hour, false))
	require.True(t, saves(time.Hour, true))
	require.True(t, saves(-time.Hour, false))
	w.teachNow("fish")
	require.True(t, saves(time.Hour, false))
	w.revision, w.selfTaught = 0, 0
	require.False(t, saves(time.Hour, false))
	require.NoError(t, os.Remove(path))
	require.True(t, saves(time.Hour, false), "a file that is deleted under it is written again")
}
