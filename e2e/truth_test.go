package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// numberedBoxes returns a line of frame,x,y,width,height for each frame of a clip, counting from the given number.
func (c clip) numberedBoxes(first int) (lines []string) {
	for n, b := range c.boxes {
		lines = append(lines, fmt.Sprintf("%d,%.1f,%.1f,%.1f,%.1f\n", first+n, 320*b.X, 240*b.Y, 320*b.W, 240*b.H))
	}
	return lines
}

func truthFile(t *testing.T, lines ...string) string {
	return write(t, "truth.csv", strings.Join(lines, ""))
}

func TestTruthWithFrameNumbersScoresLikeAPlainFile(t *testing.T) {
	c := film(t, 12)
	var plain []string
	for _, line := range c.numberedBoxes(0) {
		_, box, _ := strings.Cut(line, ",")
		plain = append(plain, box)
	}
	want := replay(t, c.video, "--truth", truthFile(t, plain...))
	require.Regexp(t, `11 with "it", and 0 without\nMean overlap: +0\.[89]`, want)

	fromOne := strings.Join(c.numberedBoxes(1), "")
	backwards := c.numberedBoxes(1)
	slices.Reverse(backwards)
	for name, text := range map[string]string{
		"counted from 0":   strings.Join(c.numberedBoxes(0), ""),
		"counted from 1":   fromOne,
		"a heading":        "frame,x,y,w,h\n" + fromOne,
		"from Windows":     "\uFEFFFRAME,X,Y,WIDTH,HEIGHT\r\n" + strings.ReplaceAll(fromOne, "\n", "\r\n\r\n"),
		"tabs":             strings.ReplaceAll("Frame Number,X,Y,W,H\n"+fromOne, ",", "\t"),
		"decimal commas":   strings.NewReplacer(",", ";", ".", ",").Replace(fromOne) + ";;;;\n",
		"sorted backwards": "frame,x,y,w,h\n" + strings.Join(backwards, ""),
	} {
		require.Equal(t, want, replay(t, c.video, "--truth", truthFile(t, text)), name)
	}
	require.Equal(t, want, replay(t, c.video, "--truth", truthFile(t, c.numberedBoxes(300)...), "--first-frame", "300"))
}

func TestTruthWithMissingFramesScoresTheRest(t *testing.T) {
	c := film(t, 12)
	score := func(lines []string, flags ...string) (printed, warnings string) {
		printed, warnings, err := run(t, append([]string{"replay", c.video, "--truth", truthFile(t, lines...)}, flags...)...)
		require.NoError(t, err, warnings)
		return printed, warnings
	}
	want, warnings := score(slices.Delete(c.numberedBoxes(0), 2, 8))
	require.Regexp(t, `5 with "it", and 0 without\nMean overlap: +0\.[89]`, want)
	require.Contains(t, warnings, "no line for 6 of the video's 12 frames")
	printed, _ := score(slices.Delete(c.numberedBoxes(1), 2, 8))
	require.Equal(t, want, printed)

	want, _ = score(c.numberedBoxes(0)[3:9], "--first-frame", "0")
	require.Regexp(t, `5 with "it", and 0 without\nMean overlap: +0\.[89]`, want)
	printed, _ = score(c.numberedBoxes(1)[3:9], "--first-frame", "1")
	require.Equal(t, want, printed)

	_, warnings = score(append(c.numberedBoxes(0), "40,NaN\n"))
	require.Contains(t, warnings, "goes on to frame 40, but the video ends at frame 11")
}

func TestAmbiguousTruthIsRefusedWithItsCause(t *testing.T) {
	c := film(t, 4)
	fromZero := strings.Join(c.numberedBoxes(0), "")
	for cause, trial := range map[string]struct {
		text  string
		flags []string
	}{
		"from frame 1 to 3 and the video has 4 frames, so it could count them from 0 or from 1": {text: strings.Join(c.numberedBoxes(0)[1:], "")},
		"line 6: frame 0 has a box already":                                                     {text: "frame,x,y,w,h\n" + fromZero + fromZero},
		"line 2: the first column is taken for frame numbers":                                   {text: strings.Repeat("90,80,40,40,0.9\n", 4)},
		`line 1: "x1" was not expected`:                                                         {text: "frame,x1,y1,x2,y2\n" + fromZero},
		"its first column counts frames":                                                        {text: "1,90,80,40,\n2,90,80,40,\n3,90,80,40,\n4,90,80,40,\n5,90,80,40,\n"},
		"comes before --first-frame 1":                                                          {fromZero, []string{"--first-frame", "1"}},
		"has no frame numbers":                                                                  {"90,80,40,40\n", []string{"--first-frame", "1"}},
	} {
		stdout, stderr, err := run(t, append([]string{"replay", c.video, "--truth", truthFile(t, trial.text)}, trial.flags...)...)
		require.Error(t, err, cause)
		require.Contains(t, stderr, cause)
		require.Empty(t, stdout)
	}
}
