package brain

import (
	"errors"

	"wwn/brain/internal/retina"
)

// Weights mean nothing to a retina other than the one that they were learned through, so a saved brain says which that was.
const (
	// unknownRetina is that of a file from before this was recorded.
	unknownRetina = 0
	// foveaVersion is that of the fixed kind, which sees plain pixels. It has never changed.
	foveaVersion = 1
)

// ErrNewerRetina means that a saved brain is from a later release.
var ErrNewerRetina = errors.New("its retina is newer than this one's")

// retinaVersions has the version of the retina that each kind of brain has in this release.
var retinaVersions = map[Kind]int{Shared: retina.Version, Fixed: foveaVersion}

// IsOutdated reports whether the brain was saved with another retina. If so it has only its names, and must be taught again.
func (b *Brain) IsOutdated() bool { return b.retina != retinaVersions[b.kind] }

// MarkUpToDate says that an outdated brain has been taught again.
func (b *Brain) MarkUpToDate() { b.retina = retinaVersions[b.kind] }

// IsOutdated reports whether the saved brain's weights belong to another retina, so that Read leaves them out.
func (s Saved) IsOutdated() bool { return s.head.RetinaVersion != retinaVersions[s.head.Kind] }
