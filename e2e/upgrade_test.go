package e2e

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"wwn/agent/store"
	"wwn/brain"
	"wwn/internal/measure/sim"
	"wwn/scene"
	"wwn/teacher/protocol"
)

// releasedBrain was saved by wwn 0.1.0, after three lessons on each of the room's things. Never make it again.
const releasedBrain = "testdata/0.1.0.brain"

var releasedNames = []string{"ball", "kite", "owl", "fish"}

// overlaps returns each thing's mean overlap with its true box, in the sights of a film of the room.
func overlaps(t *testing.T, printed string) map[string]float64 {
	means, sights := map[string]float64{}, sightsIn(t, printed)
	rig, f := sim.NewRig(room, sim.Usual(320, 240), sim.Unpaced), &scene.Frame{}
	for _, sight := range sights {
		require.NoError(t, rig.Read(t.Context(), f))
		for _, found := range append(sight.Others, sight.Thing) {
			if found.Label != "" {
				box, _, _ := rig.Truth(room.Thing(string(found.Label)), sight.Frame)
				means[string(found.Label)] += found.Box.Overlap(box) / float64(len(sights))
			}
		}
	}
	return means
}

// originals returns the content of each old file that is kept beside a brain.
func originals(t *testing.T, file string) (contents [][]byte) {
	paths, _ := filepath.Glob(file + ".old-*")
	for _, path := range paths {
		contents = append(contents, read(t, path))
	}
	return contents
}

func TestAReleasedBrainIsTaughtAgainAndFindsAsMuch(t *testing.T) {
	t.Parallel()
	before := map[string]float64{"fish": 0.947, "kite": 0.911, "owl": 0.944, "ball": 0.957} // This is what 0.1.0 itself scores.
	released := read(t, releasedBrain)
	file, video := write(t, "brain", string(released)), film(t, 300).video
	for _, turn := range []struct {
		flags          []string
		isTaught, kept bool
	}{{[]string{"--read-only"}, true, false}, {nil, true, true}, {nil, false, true}} {
		printed, stderr, err := run(t, append([]string{"replay", video, "--brain", file}, turn.flags...)...)
		require.NoError(t, err, stderr)
		require.Equal(t, turn.isTaught, regexp.MustCompile(`taught \d+ of \d+ photos`).MatchString(stderr), stderr)
		after := overlaps(t, printed)
		for _, name := range releasedNames {
			require.Greater(t, after[name], before[name]-0.03, name)
		}
		if turn.kept {
			require.Equal(t, [][]byte{released}, originals(t, file))
		} else {
			require.Equal(t, released, read(t, file))
		}
	}
}

func TestALiveRobotTeachesAgainItsOwnBrainAnUploadAndOneSetAside(t *testing.T) {
	t.Parallel()
	released := read(t, releasedBrain)
	file := write(t, "brain", string(released))
	require.NoError(t, os.Mkdir(file+".set-aside", 0o700))
	require.NoError(t, os.WriteFile(file+".set-aside/old.brain", read(t, "../agent/store/testdata/v1-shared.brain"), 0o600))
	r := startRobot(t, "run", "--camera", "sim", "--brain", file)
	r.printed(t, "teaching the brain from .* photos, since an earlier release saved it.* a copy of the old file is beside")
	w, heard := dial(t, r.as(protocol.Owner), "robot"), newWire(t, r.as(protocol.Viewer))
	findsAll := func() {
		t.Helper()
		eventually(t, "all four", func() bool { return len(w.next().Others) == 3 })
		w.knows(releasedNames...)
	}
	findsAll()
	w.awaitSave(1)
	saved, err := store.Read(file, brain.Defaults())
	require.NoError(t, err)
	require.False(t, saved.Brain.IsOutdated())

	w.must("restore", "")
	w.knows("ball", "kite")
	require.NotContains(t, w.state.Load().Views, 0)
	require.NoError(t, w.upload("replace", released))
	findsAll()
	require.Regexp(t, `"teaching":{"done":\d+,"total":\d+}`, strings.Join(heard.on("state"), ""))
	require.Len(t, originals(t, file), 2)

	w.must("rename", `{"label":"owl","to":"bird"}`)
	w.awaitSave(w.must("forget", `{"label":"bird"}`).Revision)
	require.Len(t, originals(t, file), 1, "the one with the owl's pictures has gone")
}

func TestANameWithNoPhotoIsKeptAndToldOf(t *testing.T) {
	damaged := read(t, releasedBrain)
	for at := 0; ; { // Each of the kite's photos loses the mark that begins a JPEG.
		label := bytes.Index(damaged[at:], []byte("labeldkite"))
		if label < 0 {
			break
		}
		at += label + bytes.Index(damaged[at+label:], []byte("\xFF\xD8\xFF"))
		damaged[at] = 0
	}
	checksum := crc32.Checksum(slices.Concat(damaged[8:12], damaged[24:]), crc32.MakeTable(crc32.Castagnoli))
	binary.LittleEndian.PutUint32(damaged[12:], checksum)

	w := dial(t, startRobot(t, "run", "--camera", "sim", "--brain", write(t, "brain", string(damaged))).as(protocol.Teacher), "robot")
	w.until("the loss", troubled(`"kite" could not be taught from its photos`))
	eventually(t, "the other three", func() bool { return len(w.next().Others) == 2 })
	w.knows(releasedNames...)
	w.must("inspect", "")
	w.must("lesson", `{"say":"look-for","label":"kite"}`)
	w.teach("kite", "kite")
	w.holds("kite", 1)
	require.Empty(t, w.state.Load().Problems)
}
