package agent

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"wwn/agent/store"
	"wwn/brain"
)

func TestSelfTaughtViewsWaitAndLessonsDoNot(t *testing.T) {
	for _, bytes := range []int{1, 500_000, 5 << 20, 100 << 20} {
		require.GreaterOrEqual(t, idleWait(bytes), 10*time.Minute)
		require.LessOrEqual(t, float64(bytes)*24/idleWait(bytes).Hours(), 1.001*(100<<20), "bytes a day")
	}
	path := filepath.Join(t.TempDir(), "brain")
	file, _, err := store.Open(path, brain.Defaults())
	require.NoError(t, err)
	defer file.Close()
	w := newWorld(t, 1)
	saves := func(due time.Duration, last bool) bool {
		r := &Robot{Agent: w.Agent, File: file, idleDue: time.Now().Add(due)}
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

func TestABrainThatIsNoLossDoesNotPushOutTheOneSetAside(t *testing.T) {
	w, other := newWorld(t, 1), newWorld(t, 1)
	w.teachNow("owl")
	other.teachNow("kite")
	r, kite := &Robot{Agent: w.Agent}, other.memory.Snapshot()
	newborn, _ := store.Newborn(brain.Defaults())
	require.NoError(t, r.replace(newborn.Snapshot(), nil))
	require.NoError(t, r.replace(kite, nil))
	w.memory.Untouched = true

	path := filepath.Join(t.TempDir(), "brain")
	file, _, err := store.Open(path, brain.Defaults())
	require.NoError(t, err)
	defer file.Close()
	_, err = file.Save(w.memory.Snapshot())
	require.NoError(t, err)
	restarted, err := store.Read(path, brain.Defaults())
	require.NoError(t, err)
	*w.memory = *restarted
	require.NoError(t, r.replace(kite, nil))
	require.Contains(t, w.memory.Previous().Labels(), "owl")

	w.memory.Untouched = true
	w.teachNow("fish")
	require.NoError(t, r.replace(kite, nil))
	require.Contains(t, w.memory.Previous().Labels(), "fish")
}
