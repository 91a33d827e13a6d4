package sensors

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"wwn/scene"
	"wwn/sensors/y4m"
)

// ErrCutShort reports a video that ends in the middle of a frame.
var ErrCutShort = y4m.ErrCutShort

// Video is one pass through a source, as fast as it gives frames.
type Video struct {
	y4m.Format
	Frames int64 // how many to expect, or -1 if that is not known

	source Source
	reader *y4m.Reader
	from   io.ReadCloser
}

// isPlain reports whether a file is read and written without OpenCV.
func isPlain(path string) bool { return strings.EqualFold(filepath.Ext(path), ".y4m") }

// Open opens a source: a .y4m file directly, and anything else through wwn-opencv.
func Open(ctx context.Context, s Settings) (*Video, error) {
	v := &Video{source: s.Source}
	size, err := v.open(ctx, s)
	if err != nil {
		return nil, err
	}
	if v.reader, err = y4m.NewReader(v.from); err != nil {
		_ = v.Close() // the header's error says more
		if errors.Is(err, io.EOF) {
			err = errors.New("it has no frames")
		}
		return nil, fmt.Errorf("%s: %w", s.Source, err)
	}
	if v.Format, v.Frames = v.reader.Format, -1; size >= v.reader.FrameBytes() {
		v.Frames = size / v.reader.FrameBytes()
	}
	return v, nil
}

// open sets v.from, and returns its length in bytes if that is known.
func (v *Video) open(ctx context.Context, s Settings) (size int64, err error) {
	path := string(s.Source)
	if s.Source.IsFile() {
		info, err := os.Stat(path)
		if err != nil {
			return 0, fmt.Errorf("%s: %w", path, errors.Unwrap(err))
		}
		if isPlain(path) {
			v.from, err = os.Open(path)
			return info.Size(), err
		}
	}
	v.from, err = startHelper(ctx, path, "read", strconv.Itoa(s.Width), strconv.Itoa(s.Height))
	if err != nil {
		return 0, fmt.Errorf("%s: %w", s.Source, err)
	}
	return 0, nil
}

// Read fills f with the next frame, timed by the video's rate. After the last it returns io.EOF.
func (v *Video) Read(f *scene.Frame) error {
	err := v.reader.Read(f)
	if err != nil && !errors.Is(err, io.EOF) {
		return fmt.Errorf("%s: %w", v.source, err)
	}
	return err
}

// Close ends the pass.
func (v *Video) Close() error { return v.from.Close() }

// Recording is a video file being written.
type Recording struct {
	*y4m.Writer
	io.Closer
}

// Record creates a video file: a .y4m directly, and any other kind through wwn-opencv.
func Record(ctx context.Context, path string, rate float64) (*Recording, error) {
	var to io.WriteCloser
	var err error
	if isPlain(path) {
		to, err = os.Create(path)
	} else if to, err = startHelper(ctx, path, "write"); err != nil {
		err = fmt.Errorf("%s: %w", path, err)
	}
	if err != nil {
		return nil, err
	}
	return &Recording{y4m.NewWriter(to, rate), to}, nil
}
