package store

import (
	"errors"
	"fmt"
	"slices"
)

// MostSetAside is how many brains are kept to be brought back.
const MostSetAside = 10

// SetAside is a brain that can be brought back. It lies in a file on a [Shelf].
type SetAside struct {
	ID    int64  `cbor:"id"`
	File  string `cbor:"file"`
	Names []Name `cbor:"names"` // A name that is in the file and not here has been forgotten.
}

// Name is a label as a set-aside brain's file has it, and as it is now. So renaming writes no file again.
type Name struct {
	Saved string `cbor:"saved"`
	Now   string `cbor:"now"`
	// Origin is the checksum of its first photo.
	Origin uint32 `cbor:"origin"`
}

// shelved returns the entry for a file that knows the given labels.
func shelved(file string, labels []string, album Album) SetAside {
	a := SetAside{File: file}
	for _, label := range labels {
		a.Names = append(a.Names, Name{label, label, album.origin(label)})
	}
	return a
}

// Labels returns the names that the brain would know if it were brought back.
func (a SetAside) Labels() []string {
	labels := make([]string, len(a.Names))
	for i, name := range a.Names {
		labels[i] = name.Now
	}
	return labels
}

// newNames returns the present name for each label of the file that has not been forgotten.
func (a SetAside) newNames() map[string]string {
	names := map[string]string{}
	for _, name := range a.Names {
		names[name.Saved] = name.Now
	}
	return names
}

// SetAsideList is the brains that can be brought back. Its methods leave it as it is, and return a changed copy.
type SetAsideList struct {
	Brains    []SetAside // The newest is first.
	lastID    int64
	forgotten []forgotten // These things are to be erased from any original too.
	dropped   []string    // These files have left the list, and are to be deleted once that is saved.
}

// Labels returns the names in all the brains.
func (l SetAsideList) Labels() (labels []string) {
	for _, a := range l.Brains {
		labels = append(labels, a.Labels()...)
	}
	return labels
}

// Find returns the brain with an id, or the newest if the id is nil.
func (l SetAsideList) Find(id *int64) (SetAside, error) {
	for _, a := range l.Brains {
		if id == nil || a.ID == *id {
			return a, nil
		}
	}
	if id == nil {
		return SetAside{}, errors.New("no brain has been set aside")
	}
	return SetAside{}, fmt.Errorf("no brain with the id %d is set aside", *id)
}

// With returns the list with a brain as its newest, and without the oldest if that makes too many.
func (l SetAsideList) With(a SetAside) SetAsideList {
	l = l.Adding(a)
	for len(l.Brains) > MostSetAside {
		l = l.Without(l.Brains[MostSetAside])
	}
	return l
}

// Adding returns the list with a brain as its newest, under an id of its own, however long that makes it.
func (l SetAsideList) Adding(a SetAside) SetAsideList {
	l.lastID++
	a.ID = l.lastID
	l.Brains = slices.Concat([]SetAside{a}, l.Brains)
	return l
}

// Without returns the list without a brain.
func (l SetAsideList) Without(gone SetAside) SetAsideList {
	l.Brains = slices.DeleteFunc(slices.Clone(l.Brains), func(a SetAside) bool { return a.File == gone.File })
	l.dropped = append(slices.Clip(l.dropped), gone.File)
	return l
}

// forgetting returns the list with a name gone from every brain, and without any brain that knew no other.
func (l SetAsideList) forgetting(label string, origin uint32) SetAsideList {
	l.forgotten = append(slices.Clip(l.forgotten), forgotten{label, origin})
	l.Brains = slices.Clone(l.Brains)
	for i, a := range l.Brains {
		l.Brains[i].Names = slices.DeleteFunc(slices.Clone(a.Names), func(n Name) bool { return n.Now == label })
	}
	for _, a := range l.Brains {
		if len(a.Names) == 0 {
			l = l.Without(a)
		}
	}
	return l
}

// renaming returns the list with a name changed in every brain.
func (l SetAsideList) renaming(label, to string) (SetAsideList, error) {
	l.Brains = slices.Clone(l.Brains)
	for i, a := range l.Brains {
		at := slices.Index(a.Labels(), label)
		if at < 0 {
			continue
		}
		if slices.Contains(a.Labels(), to) {
			return l, fmt.Errorf("a brain that was set aside has both %q and %q: choose another name", label, to)
		}
		l.Brains[i].Names = slices.Clone(a.Names)
		l.Brains[i].Names[at].Now = to
	}
	return l, nil
}
