package y4m

import (
	"bytes"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"wwn/scene"
)

func TestWhatIsWrittenReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var f, got scene.Frame
		f.Resize(rapid.IntRange(16, 23).Draw(t, "width"), rapid.IntRange(16, 23).Draw(t, "height"))
		for _, plane := range [][]byte{f.Y, f.Cb, f.Cr} {
			copy(plane, rapid.SliceOfN(rapid.Byte(), len(plane), len(plane)).Draw(t, "plane"))
		}
		var file bytes.Buffer
		w := NewWriter(&file, 25)
		require.NoError(t, w.Write(&f))
		require.NoError(t, w.Write(&f))
		r, err := NewReader(&file)
		require.NoError(t, err)
		require.NoError(t, r.Read(&got))
		require.NoError(t, r.Read(&got))
		f.Number, f.Taken = 1, 40*time.Millisecond
		require.Equal(t, f, got)
		require.Equal(t, io.EOF, r.Read(&got))
	})
}

func TestLayoutsAndTelevisionLevels(t *testing.T) {
	for layout, samples := range map[string]int{"": 64, " C420mpeg2": 64, " C422": 128, " C444": 256, " Cmono": 0} {
		video := "YUV4MPEG2 W16 H16 F0:0" + layout + "\nFRAME Ip\n" + strings.Repeat("\x10\xEB", 128) + strings.Repeat("\x10", samples) + strings.Repeat("\xF0", samples)
		r, err := NewReader(strings.NewReader(video))
		require.NoError(t, err)
		var f scene.Frame
		require.NoError(t, r.Read(&f), layout)
		want := []byte{0, 255, 0, 255}
		if samples == 0 {
			want = []byte{0, 255, 128, 128}
		}
		require.InDeltaSlice(t, want, []byte{f.Y[0], f.Y[255], f.Cb[63], f.Cr[63]}, 1, layout)
		require.Equal(t, io.EOF, r.Read(&f), layout)
	}
}

func TestBadVideosNameTheCause(t *testing.T) {
	for video, cause := range map[string]string{
		"RIFF....AVI ":                                 "not a y4m video",
		"YUV4MPEG2 W99999 H99999\n":                    "each side must be",
		"YUV4MPEG2 H16\n":                              "0 x 16",
		"YUV4MPEG2 Wx H16\n":                           `"Wx"`,
		"YUV4MPEG2 W16 H16 F30:0\n":                    "its rate is 30:0",
		"YUV4MPEG2 W16 H16 C420p10\n":                  "not 8-bit",
		"YUV4MPEG2 W16 H16\nFRAME\nabc":                "middle of a frame",
		"YUV4MPEG2 W16 H16\nsomething else entirely\n": "frame 0 does not begin",
	} {
		r, err := NewReader(strings.NewReader(video))
		if err == nil {
			err = r.Read(&scene.Frame{})
		}
		require.ErrorContains(t, err, cause)
	}
}

func FuzzReader(f *testing.F) {
	f.Add([]byte("YUV4MPEG2 W16 H17 F30:1 C422 XCOLORRANGE=FULL\nFRAME\n" + strings.Repeat("x", 600)))
	f.Add([]byte("YUV4MPEG2 W4096 H4096 Cmono\nFRAME\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		r, err := NewReader(bytes.NewReader(data))
		for frame := (&scene.Frame{}); err == nil; {
			if err = r.Read(frame); err == nil {
				require.Equal(t, r.Width*r.Height, len(frame.Y))
				require.GreaterOrEqual(t, frame.Taken, time.Duration(0))
			}
		}
	})
}
