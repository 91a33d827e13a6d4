// Package container finds where the structure of an MP4, QuickTime or AVI file breaks off.
//
// FFmpeg may take such a break for the video's end, or skip it, without a word.
// Matroska needs no check here, because FFmpeg logs each break in it.
package container

import (
	"errors"
	"fmt"
	"io"
	"os"
)

// ErrDamaged reports a video file of which a part is missing or cannot be decoded.
var ErrDamaged = errors.New("the video is cut short or damaged")

// Check returns an ErrDamaged that says what is wrong with a file's structure.
// It returns nil for an intact file, for another format, and for what cannot be opened as a regular file.
func Check(path string) error {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil // Whoever reads the video reports that it does not open.
	}
	file, err := os.Open(path)
	if err != nil {
		return nil // Whoever reads the video reports that it does not open.
	}
	defer file.Close()
	return check(io.NewSectionReader(file, 0, info.Size()))
}

// check tells the format from a file's first bytes, and checks the file by that format's rules.
func check(file *io.SectionReader) error {
	start := bytesAt(file, 0, 12)
	switch {
	case start == nil:
		return nil
	case string(start[4:8]) == "ftyp":
		return checkMP4(file)
	case string(start[:4]) == "RIFF" && string(start[8:]) == "AVI ":
		return checkAVI(file)
	}
	return nil
}

// bytesAt returns count bytes of a file, or nil if it does not have them all.
func bytesAt(file *io.SectionReader, offset int64, count int) []byte {
	data := make([]byte, count)
	if n, _ := file.ReadAt(data, offset); n < count {
		return nil
	}
	return data
}

// endsEarly returns the error for a file that is shorter than its structure says.
func endsEarly(file *io.SectionReader, wanted uint64) error {
	return fmt.Errorf("%w: the file ends after %d bytes, and should have at least %d", ErrDamaged, file.Size(), wanted)
}
