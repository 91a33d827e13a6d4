package agent

import (
	"bytes"
	"image/png"
	"sync"
	"time"

	"wwn/agent/store"
	"wwn/brain"
	"wwn/teacher/protocol"
)

// weightsLast is how long pictures of weights are used again. The brain also teaches itself, so its revision does not tell.
const weightsLast = time.Second

// gallery keeps what a burst of requests for pictures can share, for one revision of the brain.
type gallery struct {
	revision     int64
	album        *store.Album
	weights      func() []protocol.Picture // This draws them once, on any goroutine.
	weightsTaken time.Duration
}

// currentGallery returns the gallery, emptied if the brain has changed.
func (e *Engine) currentGallery() *gallery {
	if e.gallery.revision != e.counts.revision {
		e.gallery = gallery{revision: e.counts.revision}
	}
	return &e.gallery
}

// Thumbnails implements [protocol.Handler].
func (h handler) Thumbnails(c *protocol.Call) error {
	if len(c.Views) > 0 {
		return h.respondWithViews(c)
	}
	if c.ID != nil {
		aside, err := h.memory.SetAside.Find(c.ID)
		if err != nil {
			return err
		}
		shelf := h.saver.shelf
		return h.respondWithPictures(c, func() ([]protocol.Picture, error) { return drawSetAside(shelf, aside) })
	}
	g := h.currentGallery()
	if g.album == nil {
		g.album = new(h.memory.Album.Clone())
	}
	album := *g.album
	return h.respondWithPictures(c, func() ([]protocol.Picture, error) {
		return drawThumbnails(album, string(c.Label), protocol.MostThumbnails), nil
	})
}

// Weights implements [protocol.Handler].
func (h handler) Weights(c *protocol.Call) error {
	g := h.currentGallery()
	if g.weights == nil || h.camera.now-g.weightsTaken > weightsLast {
		network := h.memory.Brain.Snapshot()
		g.weights = sync.OnceValue(func() []protocol.Picture { return drawWeights(network) })
		g.weightsTaken = h.camera.now
	}
	weights := g.weights
	return h.respondWithPictures(c, func() ([]protocol.Picture, error) { return weights(), nil })
}

// respondWithPictures draws some pictures as slow work, and responds with them.
func (e *Engine) respondWithPictures(c *protocol.Call, draw func() ([]protocol.Picture, error)) error {
	err := e.jobs.checkRoom()
	if err != nil {
		return err
	}
	e.jobs.inTurn(func() { c.Result.Pictures, err = draw() }, func() { e.respond(c, err) })
	return protocol.ErrPending
}

func drawThumbnails(album store.Album, label string, most int) (pictures []protocol.Picture) {
	album.Thumbnails(label, most, func(label string, jpeg []byte) {
		pictures = append(pictures, protocol.Picture{Title: label, Image: jpeg})
	})
	return pictures
}

// drawSetAside returns one picture for each of the first names of a set-aside brain.
func drawSetAside(shelf *store.Shelf, aside store.SetAside) (pictures []protocol.Picture, err error) {
	album, err := shelf.Album(aside)
	labels := aside.Labels()
	for _, label := range labels[:min(len(labels), protocol.MostThumbnails)] {
		pictures = append(pictures, drawThumbnails(album, label, 1)...)
	}
	return pictures, err
}

func drawWeights(network brain.Snapshot) (pictures []protocol.Picture) {
	encoder := png.Encoder{CompressionLevel: png.BestSpeed, BufferPool: &oneBuffer{}}
	for _, p := range network.Portraits() {
		var out bytes.Buffer
		_ = encoder.Encode(&out, p.Weights) // It fails only on a writer's error.
		pictures = append(pictures, protocol.Picture{Title: p.Title, Image: out.Bytes()})
	}
	return pictures
}

// oneBuffer lets a PNG encoder use the same compressor for every picture. Each takes a megabyte.
type oneBuffer struct{ buffer *png.EncoderBuffer }

func (o *oneBuffer) Get() *png.EncoderBuffer  { return o.buffer }
func (o *oneBuffer) Put(b *png.EncoderBuffer) { o.buffer = b }
