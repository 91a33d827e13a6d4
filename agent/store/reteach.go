package store

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"wwn/brain"
)

const (
	// mostRepeats bounds the time that a photo takes to teach again.
	mostRepeats = 11
	// photosAtOnce is how many photos are taught between two reports of progress: about a second's work on a slow Pi.
	photosAtOnce = 8
)

// Teaching is the work of teaching a memory the photos of an album, a few at a time.
// Nothing else may use the memory until it is done.
type Teaching struct {
	memory   *Memory
	photos   []Photo
	labels   []string // These are the names that the photos should teach.
	isMerge  bool     // The photos are another brain's, so they join the memory's album.
	done     int
	isTaught map[string]bool
	refusals map[string]error
}

func newTeaching(m *Memory, album Album, labels []string) *Teaching {
	return &Teaching{memory: m, photos: album.Photos(), labels: labels, isTaught: map[string]bool{}, refusals: map[string]error{}}
}

// Reteaching returns the work of teaching an outdated brain again from its own album, or nil if it is up to date.
func (m *Memory) Reteaching() *Teaching {
	if !m.Brain.IsOutdated() {
		return nil
	}
	for i := range m.Album.pages { // Its neurons have gone, and their ids with them.
		m.Album.pages[i].View = 0
	}
	return newTeaching(m, m.Album, m.Brain.Labels())
}

// Merging returns the work of teaching the memory every photo of another brain.
func (m *Memory) Merging(other Contents) (*Teaching, error) {
	album, err := other.Album()
	if err != nil {
		return nil, err
	}
	labels := other.Labels()
	newNames := m.namesForMerging(album, labels)
	for i, label := range labels {
		labels[i] = cmp.Or(newNames[label], label)
	}
	t := newTeaching(m, album.relabelled(newNames), labels)
	t.isMerge = true
	return t, nil
}

// Progress returns how many of the photos have been taught, and how many there are.
func (t *Teaching) Progress() (done, total int) { return t.done, len(t.photos) }

// Continue teaches the next few photos, and reports whether that was all of them.
func (t *Teaching) Continue() (isDone bool) {
	b := t.memory.Brain
	usual := b.Parameters()
	b.SetParameters(brain.Defaults().Parameters) // So the outcome is the same on every robot, even one whose learning is off.
	defer b.SetParameters(usual)
	for end := min(t.done+photosAtOnce, len(t.photos)); t.done < end; t.done++ {
		t.teach(t.photos[t.done])
	}
	if t.done < len(t.photos) {
		return false
	}
	b.MarkUpToDate()
	return true
}

func (t *Teaching) teach(photo Photo) {
	f, err := photo.frame()
	if err == nil {
		f.Taken = time.Duration(t.done) * time.Second // Frames this far apart each have their surroundings studied.
	}
	album := &t.memory.Album
	supervision := brain.ThisIs(photo.Label, boxOf(photo.Box))
	supervision.Held, photo.View = photo.Held, 0
	for n := 0; n <= min(max(photo.Repeats, 0), mostRepeats) && err == nil; n++ {
		var learned brain.Percept
		learned, err = t.memory.Brain.Recall(f, supervision)
		for _, lesson := range learned.Lessons {
			album.noteMerger(lesson.Merger)
			photo.View = lesson.View
		}
	}
	if !t.isMerge {
		album.pages[t.done].View = photo.View
	}
	if err != nil {
		t.refusals[photo.Label] = err
		return
	}
	t.isTaught[photo.Label] = true
	if t.isMerge {
		album.append(page{Photo: photo})
	}
}

// Refusals returns, once all is done, each name that could not be taught, with the reason.
func (t *Teaching) Refusals() map[string]error {
	refusals := map[string]error{}
	for _, label := range t.labels {
		if !t.isTaught[label] {
			cause := cmp.Or(t.refusals[label], errors.New("there is none"))
			refusals[label] = fmt.Errorf("%q could not be taught from its photos: %w", label, cause)
		}
	}
	return refusals
}

// Err returns all the refusals as one error, or nil if there is none.
func (t *Teaching) Err() (err error) {
	refusals := t.Refusals()
	for _, label := range t.labels {
		err = errors.Join(err, refusals[label])
	}
	return err
}

// Finish teaches all the photos that are left, and returns Err.
func (t *Teaching) Finish() error {
	for !t.Continue() {
		continue
	}
	return t.Err()
}
