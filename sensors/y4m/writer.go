package y4m

import (
	"fmt"
	"io"
	"math"

	"wwn/scene"
)

// Writer writes a video in 4:2:0 and full range.
type Writer struct {
	to     io.Writer
	rate   float64
	format Format // set by the first frame
}

// NewWriter returns a writer of a video with the given frames a second.
func NewWriter(to io.Writer, rate float64) *Writer { return &Writer{to: to, rate: rate} }

// Write adds a frame. All must have the size of the first.
func (w *Writer) Write(f *scene.Frame) error {
	head := frameMark + "\n"
	switch format := (Format{f.Width(), f.Height(), w.rate}); w.format {
	case format:
	case Format{}:
		w.format = format
		head = fmt.Sprintf("%s W%d H%d F%.0f:1000 Ip A1:1 C420jpeg %s\n%s",
			magic, format.Width, format.Height, math.Round(w.rate*1000), fullRange, head)
	default:
		return fmt.Errorf("the picture changed from %d x %d to %d x %d", w.format.Width, w.format.Height, format.Width, format.Height)
	}
	for _, part := range [...][]byte{[]byte(head), f.Y, f.Cb, f.Cr} {
		if _, err := w.to.Write(part); err != nil {
			return err
		}
	}
	return nil
}
