package store

import (
	"image"
	"math"

	"golang.org/x/image/draw"

	"wwn/scene"
)

// Thumbnails calls each with small square JPEGs of the views of each name that recruited a neuron.
func (s Snapshot) Thumbnails(each func(label string, jpeg []byte)) {
	const side, most = 112, 8
	count, photos := map[string]int{}, s.album.Photos()
	for _, p := range photos {
		if p.Label == "" || count[p.Label] == most || count[p.Label] > 0 && !p.Novel {
			continue
		}
		picture, err := p.picture()
		if err != nil {
			continue
		}
		covers, box := boxOf(p.Covers), boxOf(p.Box)
		size := picture.Bounds().Size()
		w, h := box.W/covers.W*float64(size.X), box.H/covers.H*float64(size.Y)
		centre, long := box.Centre(), 1.15*math.Max(w, h)
		square := scene.Around(scene.Point{X: (centre.X - covers.X) / covers.W, Y: (centre.Y - covers.Y) / covers.H}, long/float64(size.X), long/float64(size.Y))
		small := image.NewRGBA(image.Rect(0, 0, side, side))
		draw.ApproxBiLinear.Scale(small, small.Rect, picture, square.Pixels(size), draw.Src, nil)
		count[p.Label]++
		each(p.Label, encodeJPEG(small))
	}
}
