package store

import (
	"bytes"
	"image"
	"image/jpeg"
	"math"
	"slices"
	"sync"
	"time"

	"golang.org/x/image/draw"

	"wwn/scene"
)

const (
	photosEach    = 48                     // for one label: more than the views that it can have
	photoInterval = 130 * time.Millisecond // between photos of views that are not novel
	photoContext  = 2.5                    // a photo's sides over its box's, so that it has background to learn too
	photoObject   = 72                     // pixels; the most that the side of a square of the box's area takes
	plainObject   = 48                     // the same for a view that is not novel, which gives no thumbnail
	photoQuality  = 85
)

// Photo is a small picture of a view that was taught, with its Z.
type Photo struct {
	Label   string     `cbor:"label"`             // "" for a "not that"
	Box     [4]float64 `cbor:"box"`               // the lesson's, in the frame
	Covers  [4]float64 `cbor:"covers"`            // the part of the frame that the picture shows
	Novel   bool       `cbor:"novel"`             // it recruited a neuron
	Repeats int        `cbor:"repeats,omitempty"` // the later lessons that it stands for too
	JPEG    []byte     `cbor:"jpeg"`
}

// Album is a bounded set of photos. It lives outside the skull. Weights mean
// nothing to a different retina, so it is what a brain can be taught again from.
type Album struct {
	pages []page
	last  map[string]time.Duration // when each label's newest photo was taken
}

// page is a photo whose picture may still be being encoded.
type page struct {
	Photo
	jpeg func() []byte
}

// photo returns the page's photo, waiting for its picture if need be.
func (p page) photo() Photo {
	if p.jpeg != nil {
		p.JPEG = p.jpeg()
	}
	return p.Photo
}

// Add keeps a view that has just been taught, unless it adds little.
func (a *Album) Add(f *scene.Frame, label string, box scene.Box, novel bool) {
	if last, ok := a.last[label]; ok && !novel && (f.Taken-last).Abs() < photoInterval {
		for i := range slices.Backward(a.pages) {
			if a.pages[i].Label == label {
				a.pages[i].Repeats++
				break
			}
		}
		return
	}
	if a.last == nil {
		a.last = map[string]time.Duration{}
	}
	a.last[label] = f.Taken
	crop := &scene.Frame{}
	covers := crop.Crop(f, box.Grown(photoContext))
	side := float64(plainObject)
	if novel {
		side = photoObject
	}
	zoom := min(side/math.Sqrt(box.Area()*float64(len(f.Y))), 1)
	p := page{
		Photo{Label: label, Box: box.Array(), Covers: covers.Array(), Novel: novel},
		sync.OnceValue(func() []byte { return develop(crop, zoom) }),
	}
	go p.jpeg()
	a.pages = append(a.pages, p)
	a.thin(label)
}

// thin drops a photo of a label that has too many, and lets the one before stand for it. It takes
// one that recruited no neuron if it can, and of those the one that leaves the smallest gap.
func (a *Album) thin(label string) {
	count, before, drop, heir, least := 0, -1, -1, -1, math.MaxInt
	for i, p := range a.pages {
		if p.Label != label {
			continue
		}
		if count++; before >= 0 {
			gap := a.pages[before].Repeats + p.Repeats
			if p.Novel {
				gap += math.MaxInt32 / 2
			}
			if gap < least && count <= photosEach { // the newest stays
				drop, heir, least = i, before, gap
			}
		}
		before = i
	}
	if count > photosEach {
		a.pages[heir].Repeats += 1 + a.pages[drop].Repeats
		a.pages = slices.Delete(a.pages, drop, drop+1)
	}
}

func develop(crop *scene.Frame, zoom float64) []byte {
	var picture image.Image = &crop.YCbCr
	if zoom < 1 {
		side := func(n int) int { return max(int(math.Round(float64(n)*zoom)), 1) }
		small := image.NewRGBA(image.Rect(0, 0, side(crop.Width()), side(crop.Height())))
		draw.ApproxBiLinear.Scale(small, small.Rect, picture, crop.Rect, draw.Src, nil)
		picture = small
	}
	return encodeJPEG(picture)
}

func encodeJPEG(picture image.Image) []byte {
	var out bytes.Buffer
	_ = jpeg.Encode(&out, picture, &jpeg.Options{Quality: photoQuality}) // fails only on a writer's error or a side over 65535
	return out.Bytes()
}

// Photos returns the album's photos, oldest first, waiting for any that is being encoded.
func (a *Album) Photos() []Photo {
	photos := make([]Photo, len(a.pages))
	for i, p := range a.pages {
		photos[i] = p.photo()
	}
	return photos
}
