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

	"wwn/brain"
	"wwn/scene"
)

const (
	// photosEach is the most photos of one label. It is more than the views that a label can have.
	photosEach = 48
	// photoInterval is the least time between two photos of views that are not novel.
	photoInterval = 130 * time.Millisecond
	// photoContext is a photo's sides over its box's, so that it has background to learn too.
	photoContext = 2.5
	// photoObject is the most pixels that a thing takes in a photo, as the side of a square of its box's area.
	photoObject = 72
	// plainObject is the same for a view that is not novel, which gives no thumbnail.
	plainObject  = 48
	photoQuality = 85
)

// Photo is a small picture of a view that was taught, with its Z.
type Photo struct {
	Label   string     `cbor:"label"`             // Label is empty for a "not that".
	Box     [4]float64 `cbor:"box"`               // Box is the lesson's, in fractions of the frame.
	Covers  [4]float64 `cbor:"covers"`            // Covers is the part of the frame that the picture shows.
	Novel   bool       `cbor:"novel"`             // Novel says that the view recruited a neuron.
	View    int        `cbor:"view,omitempty"`    // View is the id of the neuron that learned it.
	Held    bool       `cbor:"held,omitempty"`    // Held says that the box was the brain's own.
	Repeats int        `cbor:"repeats,omitempty"` // Repeats is how many later lessons it stands for too.
	JPEG    []byte     `cbor:"jpeg"`
}

// Album is a bounded set of photos. It lives outside the skull. Weights mean
// nothing to a different retina, so it is what a brain can be taught again from.
type Album struct {
	pages     []page
	lastTaken map[string]time.Duration // This has the time of each label's newest photo.
}

// page is a photo whose picture may not have been encoded yet.
type page struct {
	Photo
	jpeg func() []byte // This encodes the picture, once. It is nil if Photo has the picture.
}

// photo returns the page's photo, encoding its picture if need be.
func (p page) photo() Photo {
	if p.jpeg != nil {
		p.JPEG = p.jpeg()
	}
	return p.Photo
}

// Add keeps a view that has just been taught, unless it adds little, in which case it returns nil.
// Otherwise it returns the slow work of encoding the photo, which any goroutine may do, and which frees its pixels.
func (a *Album) Add(f *scene.Frame, label string, lesson brain.Lesson) (encode func()) {
	a.noteMerger(lesson.Merger)
	box, novel := lesson.Box, lesson.IsNew
	last, hasPhoto := a.lastTaken[label]
	if hasPhoto && !novel && (f.Taken-last).Abs() < photoInterval {
		a.countRepeat(label)
		return nil
	}
	if a.lastTaken == nil {
		a.lastTaken = map[string]time.Duration{}
	}
	a.lastTaken[label] = f.Taken

	crop := &scene.Frame{}
	covers := crop.Crop(f, box.Grown(photoContext))
	wantedSide := float64(plainObject)
	if novel {
		wantedSide = photoObject
	}
	zoom := min(wantedSide/math.Sqrt(box.Area()*float64(len(f.Y))), 1)
	picture := sync.OnceValue(func() []byte { return encodeShrunk(crop, zoom) })
	a.append(page{Photo{Label: label, Box: box.Array(), Covers: covers.Array(), Novel: novel, View: lesson.View, Held: lesson.IsHeld}, picture})
	return func() { picture() }
}

// countRepeat lets a label's newest photo stand for one more lesson.
func (a *Album) countRepeat(label string) {
	for i := range slices.Backward(a.pages) {
		if a.pages[i].Label == label {
			a.pages[i].Repeats++
			return
		}
	}
}

// append adds a page. If its label then has too many photos, it drops one and lets the one before stand for that.
// It takes a photo that recruited no neuron if it can, and of those the one that leaves the smallest gap.
func (a *Album) append(newest page) {
	var own []int // These are the places of the label's earlier photos.
	for i, p := range a.pages {
		if p.Label == newest.Label {
			own = append(own, i)
		}
	}
	a.pages = append(a.pages, newest)
	if len(own) < photosEach {
		return
	}
	var dropped, before int
	smallestGap := math.MaxInt
	for n := 1; n < len(own); n++ { // The first photo always stays.
		gap := a.pages[own[n-1]].Repeats + a.pages[own[n]].Repeats
		if a.pages[own[n]].Novel {
			gap += math.MaxInt32 / 2
		}
		if gap < smallestGap {
			dropped, before, smallestGap = own[n], own[n-1], gap
		}
	}
	a.pages[before].Repeats += 1 + a.pages[dropped].Repeats
	a.pages = slices.Delete(a.pages, dropped, dropped+1)
}

// encodeShrunk returns a JPEG of a frame, scaled by a zoom of 1 at most.
func encodeShrunk(crop *scene.Frame, zoom float64) []byte {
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
	_ = jpeg.Encode(&out, picture, &jpeg.Options{Quality: photoQuality}) // It fails only on a writer's error, or a side over 65535.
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
