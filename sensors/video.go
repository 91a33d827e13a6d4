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
	Frames int64 // Frames is how many to expect, or -1 if that is not known.

	Source Source // Source is what was opened, which is never Auto.

	mounting Mounting
	reader   *y4m.Reader
	input    io.ReadCloser // input is the file or the helper that reader reads.
}

// isY4M reports whether a file is y4m, which is read and written without OpenCV.
func isY4M(path string) bool { return strings.EqualFold(filepath.Ext(path), ".y4m") }

// Open opens a source: a .y4m file directly, a ribbon camera through rpicam-vid, and anything else through wwn-opencv.
func Open(ctx context.Context, s Settings) (v *Video, err error) {
	if s.Source == Auto {
		s.Source, err = findCamera(ctx)
		if err != nil {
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
		v.input, v.reader, err = openRibbon(ctx, s)
		return err
	}
	fileBytes, err := v.openInput(ctx, s)
	if err != nil {
		return err
	}
	v.reader, err = y4m.NewReader(v.input)
	if err != nil {
		_ = v.Close() // The header's error says more.
		if errors.Is(err, io.EOF) {
			return errors.New("it has no frames")
		}
		return err
	}
	if fileBytes >= v.reader.FrameBytes() {
		v.Frames = fileBytes / v.reader.FrameBytes()
	}
	return nil
}

// openInput opens a .y4m file and returns its size. For any other source it starts a decoder, and returns 0.
func (v *Video) openInput(ctx context.Context, s Settings) (fileBytes int64, err error) {
	location, err := s.Source.location()
	if err != nil {
		return 0, err
	}
	if s.Source.IsFile() {
		info, err := os.Stat(location)
		if err != nil {
			return 0, errors.Unwrap(err)
		}
		if isY4M(location) {
			v.input, err = os.Open(location)
			return info.Size(), err
		}
	}
	v.input, err = startDecoder(ctx, location, s)
	return 0, err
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
	if errors.Is(err, io.EOF) {
		return err
	}
	if err != nil {
		return fmt.Errorf("%s: %w", v.Source, err)
	}
	v.mounting.Right(f)
	return nil
}

// Close ends the pass.
func (v *Video) Close() error { return v.input.Close() }
