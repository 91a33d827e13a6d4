// Package y4m reads and writes YUV4MPEG2, the plain video format: a line of
// text, then uncompressed frames.
package y4m

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"wwn/scene"
)

const (
	magic     = "YUV4MPEG2"
	frameMark = "FRAME"
	fullRange = "XCOLORRANGE=FULL"
)

// Limits of a video.
const (
	FastestRate = 1000
	SlowestRate = 0.01
	UsualRate   = 30 // for a video that does not say
)

// ErrCutShort reports a video that ends in the middle of a frame.
var ErrCutShort = errors.New("the video ends in the middle of a frame")

// Format describes a video.
type Format struct {
	Width, Height int
	Rate          float64 // frames a second
}

// Time returns when the given frame is due.
func (f Format) Time(frame int64) time.Duration {
	return time.Duration(float64(frame) / f.Rate * float64(time.Second))
}

// chromas gives, for each 8-bit layout, the pixels across and down that share a colour sample.
var chromas = map[string][2]int{
	"420": {2, 2}, "420jpeg": {2, 2}, "420mpeg2": {2, 2}, "420paldv": {2, 2}, "422": {2, 1}, "444": {1, 1}, "mono": {},
}

// Reader reads a video's frames.
type Reader struct {
	Format
	from    *bufio.Reader
	chroma  [2]int
	limited bool // levels run from 16, as on television
	bare    bool // frames have no FRAME line
	scratch []byte
	next    int64
}

// NewReader reads a video's header. It returns io.EOF if there is not a byte of it.
func NewReader(from io.Reader) (*Reader, error) {
	r := &Reader{from: bufio.NewReader(from), chroma: chromas["420"], limited: true}
	r.Rate = UsualRate
	line, err := r.from.ReadSlice('\n')
	if len(line) == 0 {
		return nil, err
	}
	fields := strings.Fields(string(line))
	if err != nil || len(fields) == 0 || fields[0] != magic {
		return nil, errors.New("it is not a y4m video: it does not begin with a " + magic + " line")
	}
	for _, field := range fields[1:] {
		if err := r.set(field); err != nil {
			return nil, err
		}
	}
	if err := scene.CheckSize(r.Width, r.Height); err != nil {
		return nil, err
	}
	return r, nil
}

// NewBareReader reads full-range 4:2:0 frames that come with no header and nothing between them.
func NewBareReader(from io.Reader, f Format) *Reader {
	return &Reader{Format: f, from: bufio.NewReader(from), chroma: chromas["420"], bare: true}
}

func (r *Reader) set(field string) (err error) {
	value, known := field[1:], false
	switch field[0] {
	case 'W':
		r.Width, err = strconv.Atoi(value)
	case 'H':
		r.Height, err = strconv.Atoi(value)
	case 'F':
		var frames, seconds uint
		if _, err = fmt.Sscanf(value, "%d:%d", &frames, &seconds); err == nil && frames+seconds > 0 {
			if r.Rate = float64(frames) / float64(seconds); r.Rate < SlowestRate || r.Rate > FastestRate {
				return fmt.Errorf("its rate is %s frames a second, and must be from %v to %v", value, SlowestRate, FastestRate)
			}
		}
	case 'C':
		if r.chroma, known = chromas[value]; !known {
			return fmt.Errorf("its pixel format %q is not 8-bit 420, 422, 444 or mono: convert it with ffmpeg -pix_fmt yuv420p", value)
		}
	case 'X':
		r.limited = r.limited && field != fullRange
	}
	if err != nil {
		return fmt.Errorf("its header has %q where a number is needed", field)
	}
	return nil
}

// FrameBytes returns the bytes that a plain frame takes in the file.
func (r *Reader) FrameBytes() int64 {
	wide, high := r.chromaSize()
	return int64(len(frameMark) + 1 + r.Width*r.Height + 2*wide*high)
}

func (r *Reader) chromaSize() (wide, high int) {
	if r.chroma[0] == 0 {
		return 0, 0
	}
	return (r.Width + r.chroma[0] - 1) / r.chroma[0], (r.Height + r.chroma[1] - 1) / r.chroma[1]
}

// begin reads up to a frame's pixels.
func (r *Reader) begin() error {
	if r.bare {
		_, err := r.from.Peek(1)
		return err
	}
	line, err := r.from.ReadSlice('\n')
	switch {
	case len(line) == 0:
		return err
	case errors.Is(err, io.EOF):
		return ErrCutShort
	case err != nil || !bytes.HasPrefix(line, []byte(frameMark)):
		return fmt.Errorf("frame %d does not begin with %s: the video is damaged", r.next, frameMark)
	}
	return nil
}

// Read fills f with the next frame. After the last it returns io.EOF.
func (r *Reader) Read(f *scene.Frame) error {
	err := r.begin()
	if err != nil {
		return err
	}
	f.Resize(r.Width, r.Height)
	f.Number, f.Taken = r.next, r.Time(r.next)
	r.next++
	_, err = io.ReadFull(r.from, f.Y)
	for _, plane := range [...][]byte{f.Cb, f.Cr} {
		if err == nil {
			err = r.readChroma(plane, f.CStride)
		}
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return ErrCutShort
	}
	if r.limited {
		widen(f.Y, &lumaLevels)
		widen(f.Cb, &chromaLevels)
		widen(f.Cr, &chromaLevels)
	}
	return err
}

// readChroma reads one colour plane of any layout into a 4:2:0 one.
func (r *Reader) readChroma(plane []byte, stride int) error {
	if r.chroma == [2]int{2, 2} {
		_, err := io.ReadFull(r.from, plane)
		return err
	}
	wide, high := r.chromaSize()
	if r.scratch == nil {
		r.scratch = make([]byte, wide*high)
	}
	_, err := io.ReadFull(r.from, r.scratch)
	for i := range plane {
		plane[i] = 128
		if wide > 0 {
			plane[i] = r.scratch[i/stride*2*wide+i%stride*2/r.chroma[0]]
		}
	}
	return err
}
