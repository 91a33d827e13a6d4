//go:build gocv_specific_modules && gocv_videoio

package main

import (
	"errors"
	"image"

	"gocv.io/x/gocv"

	"wwn/scene"
)

// colours converts between OpenCV's BGR and frames, by way of OpenCV's YCrCb,
// which is full range as a frame is.
type colours struct{ full, half, plane gocv.Mat }

func newColours() *colours { return &colours{gocv.NewMat(), gocv.NewMat(), gocv.NewMat()} }

func (c *colours) close() { _, _, _ = c.full.Close(), c.half.Close(), c.plane.Close() }

func (c *colours) toFrame(f *scene.Frame, bgr gocv.Mat) error {
	f.Resize(bgr.Cols(), bgr.Rows())
	if err := gocv.CvtColor(bgr, &c.full, gocv.ColorBGRToYCrCb); err != nil {
		return err
	}
	if err := gocv.Resize(c.full, &c.half, image.Pt(f.CStride, len(f.Cb)/f.CStride), 0, 0, gocv.InterpolationArea); err != nil {
		return err
	}
	return errors.Join(c.extract(f.Y, c.full, 0), c.extract(f.Cr, c.half, 1), c.extract(f.Cb, c.half, 2))
}

func (c *colours) extract(dst []byte, from gocv.Mat, channel int) error {
	if err := gocv.ExtractChannel(from, &c.plane, channel); err != nil {
		return err
	}
	pixels, err := c.plane.DataPtrUint8()
	copy(dst, pixels)
	return err
}

func (c *colours) fromFrame(bgr *gocv.Mat, f *scene.Frame) error {
	pixels := make([]byte, 0, 3*len(f.Y))
	for y := range f.Height() {
		for x := range f.Width() {
			p := f.YCbCrAt(x, y)
			pixels = append(pixels, p.Y, p.Cr, p.Cb)
		}
	}
	full, err := gocv.NewMatFromBytes(f.Height(), f.Width(), gocv.MatTypeCV8UC3, pixels)
	if err != nil {
		return err
	}
	defer full.Close()
	return gocv.CvtColor(full, bgr, gocv.ColorYCrCbToBGR)
}
