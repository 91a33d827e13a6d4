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
	photoInterval = 400 * time.Millisecond // between photos of views that are not novel
	photoContext  = 2.5                    // a photo's sides over its box's, so that it has background to learn too
	photoObject   = 72                     // pixels; the most that the side of a square of the box's area takes
	photoQuality  = 85
)

// Photo is a small picture of a view that was taught, with its Z.
type Photo struct {
	Label  string     `cbor:"label"`  // "" for a "not that"
	Box    [4]float64 `cbor:"box"`    // the lesson's, in the frame
	Covers [4]float64 `cbor:"covers"` // the part of the frame that the picture shows
	Novel  bool       `cbor:"novel"`  // it recruited a neuron
	JPEG   []byte     `cbor:"jpeg"`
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

// Add keeps a view that has just been taught, unless it adds little.
func (a *Album) Add(f *scene.Frame, label string, box scene.Box, novel bool) {
	if last, ok := a.last[label]; ok && !novel && (f.Taken-last).Abs() < photoInterval {
		return
	}
	if a.last == nil {
		a.last = map[string]time.Duration{}
	}
	a.last[label] = f.Taken
	crop := &scene.Frame{}
	covers := crop.Crop(f, box.Grown(photoContext))
	zoom := min(photoObject/math.Sqrt(box.Area()*float64(len(f.Y))), 1)
	p := page{
		Photo{Label: label, Box: box.Array(), Covers: covers.Array(), Novel: novel},
		sync.OnceValue(func() []byte { return develop(crop, zoom) }),
	}
	go p.jpeg()
	a.pages = append(a.pages, p)
	a.thin(label)
}

// thin drops a photo of a label that has too many: the middle one of those
// that recruited no neuron, which keeps the early views and the late ones.
func (a *Album) thin(label string) {
	var all, plain []int
	for i, p := range a.pages {
		if p.Label == label {
			if all = append(all, i); !p.Novel {
				plain = append(plain, i)
			}
		}
	}
	if len(all) > photosEach {
		if len(plain) == 0 {
			plain = all
		}
		a.pages = slices.Delete(a.pages, plain[len(plain)/2], plain[len(plain)/2]+1)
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
		if photos[i] = p.Photo; p.jpeg != nil {
			photos[i].JPEG = p.jpeg()
		}
	}
	return photos
}
