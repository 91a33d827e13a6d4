package agent

import (
	"bytes"
	"image/png"
	"sync"
	"time"

	"wwn/agent/store"
	"wwn/brain"
	"wwn/teacher/link"
	"wwn/teacher/protocol"
)

const (
	// mostThumbnails is how many pictures show one name, or one set-aside brain.
	mostThumbnails = 8
	// weightsLast is how long pictures of weights are shared. The brain also teaches itself, so its revision does not tell.
	weightsLast = time.Second
)

// gallery keeps what a burst of requests for pictures can share, for one revision of the brain.
type gallery struct {
	revision    int64
	album       *store.Album
	weights     func() []protocol.Picture
	weightsMade time.Duration
}

// show has the other goroutine answer a request for thumbnails or weights.
func (r *Robot) show(m link.Message) {
	if r.gallery.revision != r.Agent.revision {
		r.gallery = gallery{revision: r.Agent.revision}
	}
	draw := r.painter(m.Message)
	r.chores <- func() {
		pictures, err := draw()
		response := m.Answer(err)
		response.Pictures = pictures
		r.Link.Respond(m, response)
	}
}

// painter returns a function that makes the pictures that a message asks for, on any goroutine.
func (r *Robot) painter(m protocol.Message) func() ([]protocol.Picture, error) {
	a, g := r.Agent, &r.gallery
	switch {
	case m.Verb == protocol.VerbWeights:
		if g.weights == nil || (a.now-g.weightsMade).Abs() > weightsLast {
			network := a.memory.Brain.Snapshot()
			g.weights, g.weightsMade = sync.OnceValue(func() []protocol.Picture { return drawWeights(network) }), a.now
		}
		weights := g.weights
		return func() ([]protocol.Picture, error) { return weights(), nil }
	case m.ID != nil:
		list := a.memory.SetAside
		return func() ([]protocol.Picture, error) { return r.drawSetAside(list, m.ID) }
	}
	if g.album == nil {
		g.album = new(a.memory.Album.Clone())
	}
	album := g.album
	return func() ([]protocol.Picture, error) {
		return drawThumbnails(*album, string(m.Label), mostThumbnails), nil
	}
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

func drawThumbnails(album store.Album, label string, most int) (pictures []protocol.Picture) {
	album.Thumbnails(label, most, func(label string, jpeg []byte) {
		pictures = append(pictures, protocol.Picture{Title: label, Image: jpeg})
	})
	return pictures
}

// drawSetAside returns one picture for each of the first names of a set-aside brain.
func (r *Robot) drawSetAside(list store.SetAsideList, id *int64) (pictures []protocol.Picture, err error) {
	aside, err := list.Find(id)
	if err != nil {
		return nil, err
	}
	album, err := r.Shelf.Album(aside)
	labels := aside.Labels()
	for _, label := range labels[:min(len(labels), mostThumbnails)] {
		pictures = append(pictures, drawThumbnails(album, label, 1)...)
	}
	return pictures, err
}
