//go:build gocv_specific_modules && gocv_videoio

package main

import (
	"errors"
	"image"

	"gocv.io/x/gocv"

	"wwn/scene"
)

// These are the channels of OpenCV's YCrCb.
const (
	channelY = iota
	channelCr
	channelCb
)

// colourConverter converts between OpenCV's BGR and frames, by way of OpenCV's YCrCb,
// which is full range as a frame is. It reuses its matrices from frame to frame.
type colourConverter struct {
	full  gocv.Mat // full is the picture in YCrCb.
	half  gocv.Mat // half is the same picture at the size of a frame's colour planes.
	plane gocv.Mat // plane is one channel of either.
}

func newColourConverter() *colourConverter {
	return &colourConverter{full: gocv.NewMat(), half: gocv.NewMat(), plane: gocv.NewMat()}
}

func (c *colourConverter) close() {
	_ = c.full.Close()
	_ = c.half.Close()
	_ = c.plane.Close()
}

// toFrame fills f with a BGR picture.
func (c *colourConverter) toFrame(f *scene.Frame, bgr gocv.Mat) error {
	f.Resize(bgr.Cols(), bgr.Rows())
	if err := gocv.CvtColor(bgr, &c.full, gocv.ColorBGRToYCrCb); err != nil {
		return err
	}
	chromaSize := image.Pt(f.CStride, len(f.Cb)/f.CStride)
	if err := gocv.Resize(c.full, &c.half, chromaSize, 0, 0, gocv.InterpolationArea); err != nil {
		return err
	}
	return errors.Join(
		c.copyChannel(f.Y, c.full, channelY),
		c.copyChannel(f.Cr, c.half, channelCr),
		c.copyChannel(f.Cb, c.half, channelCb),
	)
}

func (c *colourConverter) copyChannel(dst []byte, from gocv.Mat, channel int) error {
	if err := gocv.ExtractChannel(from, &c.plane, channel); err != nil {
		return err
	}
	pixels, err := c.plane.DataPtrUint8()
	copy(dst, pixels)
	return err
}

// fromFrame fills a BGR picture with f.
func (c *colourConverter) fromFrame(bgr *gocv.Mat, f *scene.Frame) error {
	pixels := make([]byte, 0, 3*len(f.Y))
	for y := range f.Height() {
		for x := range f.Width() {
			pixel := f.YCbCrAt(x, y)
			pixels = append(pixels, pixel.Y, pixel.Cr, pixel.Cb)
		}
	}
	full, err := gocv.NewMatFromBytes(f.Height(), f.Width(), gocv.MatTypeCV8UC3, pixels)
	if err != nil {
		return err
	}
	defer full.Close()
	return gocv.CvtColor(full, bgr, gocv.ColorYCrCbToBGR)
}
