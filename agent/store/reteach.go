package store

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"time"

	"golang.org/x/image/draw"

	"wwn/brain"
	"wwn/scene"
)

func boxOf(a [4]float64) scene.Box { return scene.Box{X: a[0], Y: a[1], W: a[2], H: a[3]} }

// picture decodes a photo, which may have come from anywhere.
func (p Photo) picture() (image.Image, error) {
	const largest = 4096
	size, err := jpeg.DecodeConfig(bytes.NewReader(p.JPEG))
	covers := boxOf(p.Covers)
	if err != nil || max(size.Width, size.Height) > largest || !(covers.Intersect(boxOf(p.Box)).Area() > 0 && covers.Overlap(scene.Whole) > 0 && max(covers.W, covers.H) <= 1.01) {
		return nil, errors.New("a photo is damaged")
	}
	return jpeg.Decode(bytes.NewReader(p.JPEG))
}

// frame returns a frame that has the photo in its place, and elsewhere the photo's mean colour, so that the retina adapts to the same light.
func (p Photo) frame() (*scene.Frame, error) {
	picture, err := p.picture()
	if err != nil {
		return nil, err
	}
	const longest = 2048
	covers, size := boxOf(p.Covers), picture.Bounds().Size()
	w, h := float64(size.X)/covers.W, float64(size.Y)/covers.H
	even := func(side float64) int { return max(2*int(side*min(longest/max(w, h), 1)/2+0.5), scene.ShortestSide) }
	canvas := image.NewRGBA(image.Rect(0, 0, even(w), even(h)))
	mean := image.NewRGBA(image.Rect(0, 0, 1, 1))
	draw.BiLinear.Scale(mean, mean.Rect, picture, picture.Bounds(), draw.Src, nil)
	draw.Draw(canvas, canvas.Rect, image.NewUniform(mean.At(0, 0)), image.Point{}, draw.Src)
	draw.ApproxBiLinear.Scale(canvas, covers.Pixels(canvas.Rect.Max), picture, picture.Bounds(), draw.Src, nil)
	return scene.NewFrame(canvas)
}

// mostRepeats bounds the time that a photo takes to teach again.
const mostRepeats = 11

// Merge teaches the memory every photo in the album of another brain.
// If it has had to leave out a name it returns an error, and the memory is then only partly taught.
func (m *Memory) Merge(other Contents) error {
	album, err := other.Album()
	if err != nil {
		return err
	}
	names := m.namesForMerging(album, other.Labels())
	album = album.relabelled(names)
	taught, refused := map[string]bool{}, map[string]error{}
	for i, photo := range album.Photos() {
		f, err := photo.frame()
		if err == nil {
			f.Taken = time.Duration(i) * time.Second // so that the surroundings of each are studied
		}
		for n := 0; n <= min(max(photo.Repeats, 0), mostRepeats) && err == nil; n++ {
			_, err = m.Brain.LearnPast(f, brain.ThisIs(photo.Label, boxOf(photo.Box)))
		}
		refused[photo.Label] = err
		if err == nil {
			taught[photo.Label] = true
			m.Album.pages = append(m.Album.pages, page{Photo: photo})
			m.Album.thin(photo.Label)
		}
	}
	for _, label := range other.Labels() {
		if label = cmp.Or(names[label], label); !taught[label] {
			return errors.Join(fmt.Errorf("%q could not be taught from that brain's album", label), refused[label])
		}
	}
	return nil
}
