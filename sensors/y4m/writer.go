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
	format Format // format is zero until the first frame sets it.
}

// NewWriter returns a writer of a video with the given frames a second.
func NewWriter(to io.Writer, rate float64) *Writer { return &Writer{to: to, rate: rate} }

// Write adds a frame. All must have the size of the first.
func (w *Writer) Write(f *scene.Frame) error {
	header := frameMark + "\n"
	format := Format{Width: f.Width(), Height: f.Height(), Rate: w.rate}
	isFirst := w.format == Format{}
	if format != w.format {
		if !isFirst {
			return fmt.Errorf("the picture changed from %d x %d to %d x %d",
				w.format.Width, w.format.Height, format.Width, format.Height)
		}
		w.format = format
		header = videoHeader(format) + header
	}
	for _, part := range [...][]byte{[]byte(header), f.Y, f.Cb, f.Cr} {
		if _, err := w.to.Write(part); err != nil {
			return err
		}
	}
	return nil
}

// videoHeader returns the line that begins a video of progressive frames with square pixels.
func videoHeader(format Format) string {
	framesPer1000Seconds := math.Round(format.Rate * 1000)
	return fmt.Sprintf("%s W%d H%d F%.0f:1000 Ip A1:1 C420jpeg %s\n",
		magic, format.Width, format.Height, framesPer1000Seconds, fullRange)
}
