package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/creack/pty"
	"github.com/stretchr/testify/require"

	"wwn/internal/measure/sim"
	"wwn/scene"
	"wwn/sensors"
	"wwn/teacher/protocol"
)

// clip is a video of the simulated room, with where its owl is, and a lesson on its first frame.
type clip struct {
	video, lessons string
	boxes          []scene.Box
}

func film(t testing.TB, frames int) clip {
	c := clip{video: filepath.Join(t.TempDir(), "room.y4m")}
	recording, err := sensors.Record(t.Context(), c.video, sim.Rate)
	require.NoError(t, err)
	rig, f := sim.NewRig(room, sim.Usual(320, 240), sim.Unpaced), &scene.Frame{}
	for range frames {
		require.NoError(t, rig.Read(t.Context(), f))
		require.NoError(t, recording.Write(f))
		box, _, _ := rig.Truth(room.Thing("owl"), f.Number)
		c.boxes = append(c.boxes, box)
	}
	require.NoError(t, recording.Close())
	box, _ := json.Marshal(c.boxes[0])
	c.lessons = write(t, "lessons.jsonl", fmt.Sprintf(`{"frame":0,"label":"owl","box":%s}`+"\n", box))
	return c
}

func sightsIn(t *testing.T, printed string) (sights []protocol.Sight) {
	for line := range strings.Lines(printed) {
		sights = append(sights, protocol.Sight{})
		require.NoError(t, json.Unmarshal([]byte(line), &sights[len(sights)-1]))
	}
	return sights
}

// followed checks that there is a sight of the owl for each frame.
func (c clip) followed(t *testing.T, printed string) {
	sights := sightsIn(t, printed)
	require.Len(t, sights, len(c.boxes))
	for n, s := range sights {
		require.Equal(t, []any{int64(n), protocol.Label("owl")}, []any{s.Frame, s.Label})
		require.Greater(t, s.Box.Overlap(c.boxes[n]), 0.65, s)
	}
}

func replay(t *testing.T, args ...string) string {
	stdout, stderr, err := run(t, append([]string{"replay"}, args...)...)
	require.NoError(t, err, stderr)
	require.Empty(t, stderr)
	return stdout
}

func read(t testing.TB, path string) []byte {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return data
}

func TestReplayIsRepeatableAndNeverLooksAhead(t *testing.T) {
	c := film(t, 60)
	printed := replay(t, c.video, "--lessons", c.lessons)
	c.followed(t, printed)
	require.Equal(t, printed, replay(t, c.video, "--lessons", c.lessons))
	short := replay(t, film(t, 25).video, "--lessons", c.lessons)
	require.Equal(t, short, printed[:len(short)])
}

func TestReplayKeepsItsBrainUnlessReadOnly(t *testing.T) {
	c, brain := film(t, 20), filepath.Join(t.TempDir(), "brain")
	replay(t, c.video, "--lessons", c.lessons, "--brain", brain, "--read-only")
	require.NoFileExists(t, brain)
	replay(t, c.video, "--lessons", c.lessons, "--brain", brain)
	saved := read(t, brain)
	c.followed(t, replay(t, c.video, "--brain", brain))
	replay(t, c.video, "--lessons", c.lessons, "--brain", brain, "--read-only")
	require.Equal(t, saved, read(t, brain))
}

func TestReplayReportsWhatItDidNotLearn(t *testing.T) {
	c := film(t, 3)
	lessons := write(t, "l.jsonl", `{"frame":1,"label":"dot","box":[0.5,0.5,0.004,0.004]}`+"\n"+`{"frame":9,"label":null}`)
	stdout, stderr, err := run(t, "replay", c.video, "--lessons", lessons)
	require.NoError(t, err)
	require.Equal(t, 3, strings.Count(stdout, `"label":null`))
	require.Regexp(t, "line 1: not learned: the box is too small.*\n.*line 2: not learned: the video ends after 3 frames", stderr)

	stdout, stderr, err = run(t, "replay", c.video, "--lessons", write(t, "l.jsonl", "\n{frame: 0}"))
	require.Error(t, err)
	require.Empty(t, stdout)
	require.Contains(t, stderr, "line 2: it is not JSON")
}

func TestACutVideoLosesNoLesson(t *testing.T) {
	c, brain := film(t, 5), filepath.Join(t.TempDir(), "brain")
	whole := read(t, c.video)
	_, stderr, err := run(t, "replay", write(t, "cut.y4m", string(whole[:len(whole)-100])), "--lessons", c.lessons, "--brain", brain)
	require.Error(t, err)
	require.Contains(t, stderr, "middle of a frame")
	c.followed(t, replay(t, c.video, "--brain", brain))
}

func TestAClosedPipeLosesNoLesson(t *testing.T) {
	c, brain := film(t, 150), filepath.Join(t.TempDir(), "brain")
	cmd := exec.Command(wwn, "replay", c.video, "--lessons", c.lessons, "--brain", brain)
	out, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, out.Close())
	require.Error(t, cmd.Run())
	c.followed(t, replay(t, c.video, "--brain", brain))
}

func TestReplayAnnotates(t *testing.T) {
	c, out := film(t, 5), filepath.Join(t.TempDir(), "out.y4m")
	require.Equal(t, replay(t, c.video, "--lessons", c.lessons), replay(t, c.video, "--lessons", c.lessons, "--annotate", out))
	video, err := sensors.Open(t.Context(), sensors.Settings{Source: sensors.NewSource(out)})
	require.NoError(t, err)
	defer video.Close()
	var f scene.Frame
	require.NoError(t, video.Read(&f))
	box := c.boxes[0].Pixels(f.Rect.Max)
	r, g, b, _ := f.At((box.Min.X+1)&^1, (box.Min.Y+box.Max.Y)/2&^1).RGBA() // a pixel of the edge with a colour sample of its own
	require.True(t, g > r+0x4000 && g > b+0x2000, "the box's edge is green")
	require.EqualValues(t, 5, video.Frames)

	_, stderr, err := run(t, "replay", c.video, "--annotate", c.video)
	require.Error(t, err)
	require.Contains(t, stderr, "would overwrite")
}

func TestReplayShowsProgressOnATerminal(t *testing.T) {
	screen, terminal, err := pty.Open()
	require.NoError(t, err)
	defer screen.Close()
	cmd := exec.Command(wwn, "replay", film(t, 7).video)
	cmd.Stderr = terminal
	require.NoError(t, cmd.Start())
	require.NoError(t, terminal.Close())
	shown, _ := io.ReadAll(screen) // ends in an error when the program closes its end
	require.NoError(t, cmd.Wait())
	require.Contains(t, string(shown), "/7")
}

func TestReplayScoresARunAndLeavesTheBrain(t *testing.T) {
	c, brain := film(t, 30), filepath.Join(t.TempDir(), "brain")
	var lines []string
	for _, b := range c.boxes {
		lines = append(lines, fmt.Sprintf("%.1f\t%.1f\t%.1f\t%.1f", 320*b.X, 240*b.Y, 320*b.W, 240*b.H))
	}
	lines[29] = "NaN NaN NaN NaN"
	truth := write(t, "groundtruth_rect.txt", strings.Join(lines, "\r\n"))
	require.Regexp(t, `28 with "it", and 1 without\nMean overlap: +0\.[89](?s).*False claims: +100`, replay(t, c.video, "--truth", truth))
	_, stderr, err := run(t, "replay", c.video, "--truth", truth, "--brain", brain)
	require.Error(t, err)
	require.Contains(t, stderr, "no brain to try")
	require.NoFileExists(t, brain)
	_, stderr, _ = run(t, "replay", c.video, "--truth", write(t, "corners.txt", strings.Repeat("200,150,260,210\n", 30)))
	require.Contains(t, stderr, "30 boxes reach well outside")

	replay(t, c.video, "--lessons", c.lessons, "--brain", brain)
	before := read(t, brain)
	require.Contains(t, replay(t, c.video, "--truth", truth, "--brain", brain, "--json"), `{"label":"owl","present":29,`)
	more := write(t, "more.jsonl", `{"frame":3,"label":"corner","box":[0.05,0.1,0.3,0.3]}`)
	_, stderr, err = run(t, "replay", c.video, "--truth", truth, "--brain", brain, "--lessons", more)
	require.Error(t, err)
	require.Contains(t, stderr, "--label")
	require.Regexp(t, `recall (1|0\.9)`, replay(t, c.video, "--truth", truth, "--brain", brain, "--lessons", more, "--label", "owl"))
	require.Equal(t, before, read(t, brain))
}
