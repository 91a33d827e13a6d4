package agent

import (
	"bytes"
	"errors"
	"image/png"
	"sync"
	"time"

	"wwn/agent/store"
	"wwn/teacher/link"
	"wwn/teacher/protocol"
)

// gallery is the pictures of one revision of the brain. Each kind is made when it is first asked for, and only once.
type gallery struct {
	revision int64
	made     time.Duration
	pictures map[string]func() []protocol.Picture // by verb
	file     func() ([]byte, error)
}

func newGallery(s store.Snapshot, revision int64, now time.Duration) *gallery {
	return &gallery{revision, now, map[string]func() []protocol.Picture{
		protocol.VerbThumbnails: sync.OnceValue(func() (all []protocol.Picture) {
			s.Thumbnails(func(label string, jpeg []byte) { all = append(all, protocol.Picture{Title: label, Image: jpeg}) })
			return all
		}),
		protocol.VerbWeights: sync.OnceValue(func() (all []protocol.Picture) {
			const most = 96
			portraits := s.Portraits()
			for _, p := range portraits[max(len(portraits)-most, 0):] {
				var out bytes.Buffer
				_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, p.Weights) // fails only on a writer's error
				all = append(all, protocol.Picture{Title: p.Title, Image: out.Bytes()})
			}
			return all
		}),
	}, sync.OnceValues(s.Export)}
}

// show has the other goroutine answer a request for pictures, or for the brain file.
func (r *Robot) show(m link.Message) {
	// The brain also teaches itself, so only a burst of requests may share its weights.
	if a := r.Agent; r.gallery == nil || r.gallery.revision != a.revision || m.Verb != protocol.VerbThumbnails && (a.now-r.gallery.made).Abs() > time.Second {
		r.gallery = newGallery(a.memory.Snapshot(), a.revision, a.now)
	}
	g := r.gallery
	r.chores <- func() {
		response := m.Answer(nil)
		if m.Verb != protocol.VerbDownload {
			response.Pictures = g.pictures[m.Verb]()
		} else if file, err := g.file(); err != nil {
			response = m.Answer(err)
		} else if len(file) > protocol.LargestUpload {
			response = m.Answer(errors.New("the brain is over 64 MB, which is too large to send: copy its file"))
		} else {
			r.Link.Deliver(file)
		}
		r.Link.Respond(m, response)
	}
}
