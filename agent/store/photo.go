package store

import (
	"bytes"
	"errors"
	"image"
	"image/jpeg"

	"golang.org/x/image/draw"

	"wwn/scene"
)

func boxOf(a [4]float64) scene.Box { return scene.Box{X: a[0], Y: a[1], W: a[2], H: a[3]} }

// picture decodes a photo, which may have come from anywhere.
func (p Photo) picture() (image.Image, error) {
	size, err := jpeg.DecodeConfig(bytes.NewReader(p.JPEG))
	covers := boxOf(p.Covers)
	showsItsBox := covers.Intersect(boxOf(p.Box)).Area() > 0
	isOfAFrame := covers.Overlap(scene.Whole) > 0 && max(covers.W, covers.H) <= 1.01
	if err != nil || max(size.Width, size.Height) > scene.LongestSide || !showsItsBox || !isOfAFrame {
		return nil, errors.New("a photo is damaged")
	}
	return jpeg.Decode(bytes.NewReader(p.JPEG))
}

// frame returns a frame that has the photo in its place.
// The rest has the photo's mean colour, so that the retina adapts to the same light.
func (p Photo) frame() (*scene.Frame, error) {
	picture, err := p.picture()
	if err != nil {
		return nil, err
	}
	const longestSide = 2048 // A larger frame would only take longer.
	covers, size := boxOf(p.Covers), picture.Bounds().Size()
	width, height := float64(size.X)/covers.W, float64(size.Y)/covers.H
	zoom := min(longestSide/max(width, height), 1)
	evenSide := func(side float64) int { return max(2*int(side*zoom/2+0.5), scene.ShortestSide) }
	canvas := image.NewRGBA(image.Rect(0, 0, evenSide(width), evenSide(height)))

	mean := image.NewRGBA(image.Rect(0, 0, 1, 1))
	draw.BiLinear.Scale(mean, mean.Rect, picture, picture.Bounds(), draw.Src, nil)
	draw.Draw(canvas, canvas.Rect, image.NewUniform(mean.At(0, 0)), image.Point{}, draw.Src)
	draw.ApproxBiLinear.Scale(canvas, covers.Pixels(canvas.Rect.Max), picture, picture.Bounds(), draw.Src, nil)
	return scene.NewFrame(canvas)
}
