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

// Video is one pass through a source, as fast as it gives frames.
type Video struct {
	y4m.Format
	Frames int64 // how many to expect, or -1 if that is not known

	Source Source // what was opened, which is never Auto

	mounting Mounting
	reader   *y4m.Reader
	from     io.ReadCloser
}

// isPlain reports whether a file is read and written without OpenCV.
func isPlain(path string) bool { return strings.EqualFold(filepath.Ext(path), ".y4m") }

// Open opens a source: a .y4m file directly, a ribbon camera through rpicam-vid, and anything else through wwn-opencv.
func Open(ctx context.Context, s Settings) (v *Video, err error) {
	if s.Source == Auto {
		if s.Source, err = find(ctx); err != nil {
			return nil, err
		}
	}
	v = &Video{Source: s.Source, Frames: -1, mounting: s.Mounting}
	if err := v.open(ctx, s); err != nil {
		return nil, fmt.Errorf("%s: %w", s.Source, err)
	}
	v.Format = v.reader.Format
	return v, nil
}

func (v *Video) open(ctx context.Context, s Settings) (err error) {
	if s.Source.Is(Ribbon) {
		v.from, v.reader, err = openRibbon(ctx, s)
		return err
	}
	var size int64
	path, err := s.Source.location()
	if err != nil {
		return err
	}
	if s.Source.IsFile() {
		info, err := os.Stat(path)
		if err != nil {
			return errors.Unwrap(err)
		}
		size = info.Size()
	}
	if s.Source.IsFile() && isPlain(path) {
		v.from, err = os.Open(path)
	} else {
		size = 0
		v.from, err = startDecoder(ctx, path, s)
	}
	if err != nil {
		return err
	}
	if v.reader, err = y4m.NewReader(v.from); err != nil {
		_ = v.Close() // the header's error says more
		if errors.Is(err, io.EOF) {
			return errors.New("it has no frames")
		}
		return err
	}
	if size >= v.reader.FrameBytes() {
		v.Frames = size / v.reader.FrameBytes()
	}
	return nil
}

// startDecoder has wwn-opencv read a file, a stream or a USB camera.
func startDecoder(ctx context.Context, location string, s Settings) (io.ReadCloser, error) {
	width, height := s.Size()
	decoder, err := startOpenCV(ctx, location, "read", strconv.Itoa(width), strconv.Itoa(height), fmt.Sprint(s.Rate))
	if err != nil {
		return nil, err
	}
	if s.Source.IsFile() {
		return fileDecoder{decoder}, nil
	}
	return decoder, nil
}

// Read fills f with the next frame, timed by the video's rate. After the last it returns io.EOF,
// or another error if the video is a file that is cut short or damaged.
func (v *Video) Read(f *scene.Frame) error {
	err := v.reader.Read(f)
	if err == nil {
		v.mounting.Right(f)
	} else if !errors.Is(err, io.EOF) {
		return fmt.Errorf("%s: %w", v.Source, err)
	}
	return err
}

// Close ends the pass.
func (v *Video) Close() error { return v.from.Close() }
