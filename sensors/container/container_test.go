package container

import (
	"encoding/binary"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func box(kind, content string) string {
	return string(binary.BigEndian.AppendUint32(nil, uint32(boxHeaderBytes+len(content)))) + kind + content
}

func chunk(kind, content string) string {
	size := binary.LittleEndian.AppendUint32(nil, uint32(len(content)))
	return kind + string(size) + content + strings.Repeat("\x00", len(content)%2)
}

func checkText(data string) error {
	return check(io.NewSectionReader(strings.NewReader(data), 0, int64(len(data))))
}

var (
	mp4Start = box("ftyp", "isom") + box("moov", "index")
	mp4      = mp4Start + box("mdat", "frames")
	largeMP4 = mp4Start + "\x00\x00\x00\x01mdat\x00\x00\x00\x00\x00\x00\x00\x16frames"
	movie    = chunk("LIST", "movi"+chunk("00dc", "odd")+chunk("00dc", "")+chunk("00dc", "last"))
	avi      = chunk("RIFF", "AVI "+movie)
	longAVI  = avi + chunk("RIFF", "AVIX"+movie)
	pipedAVI = "RIFF\xff\xff\xff\xffAVI LIST\xff\xff\xff\xffmovi" + chunk("00dc", "last")
)

func TestSoundFilesAndOtherFormatsPass(t *testing.T) {
	for _, data := range []string{
		mp4, largeMP4, mp4 + "a phone's own data", mp4Start + "\x00\x00\x00\x00mdatframes to the end",
		avi, longAVI, pipedAVI, avi + strings.Repeat("\x00", 100), "", "another format altogether",
	} {
		require.NoError(t, checkText(data), "%q", data)
	}
}

func TestABreakIsNamed(t *testing.T) {
	for _, whole := range []string{mp4, largeMP4, avi, longAVI, pipedAVI} {
		require.ErrorContains(t, checkText(whole[:len(whole)-1]), "the file ends after", "%q", whole)
	}
	require.ErrorContains(t, checkText(strings.TrimSuffix(avi, chunk("00dc", "last"))), "the file ends after")
	require.ErrorContains(t, checkText(box("ftyp", "isom")+box("mdat", "frames")), "no index")
	require.ErrorContains(t, checkText(strings.Replace(avi, "00dc", "\x00\x00\x00\x00", 1)), "break off at byte 24")
}

func FuzzCheck(f *testing.F) {
	for _, data := range []string{mp4, largeMP4, longAVI, pipedAVI} {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data string) {
		if err := checkText(data); err != nil {
			require.ErrorIs(t, err, ErrDamaged)
		}
	})
}
