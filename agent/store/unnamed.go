package store

import (
	"fmt"
	"hash/crc32"
	"regexp"
	"slices"
)

// Every robot calls the things that nobody has named "thing 1", "thing 2" and so on. So in two brains
// such a name stands for the same thing only if it was taught from the same first photo.

var madeUpName = regexp.MustCompile(`^thing \d+$`)

// FreeName returns a name for a new thing. No set-aside brain has it, or forgetting the new thing would erase another there.
func (m *Memory) FreeName() string {
	return freeName(slices.Concat(m.Brain.Labels(), m.SetAside.Labels()))
}

func freeName(taken []string) string {
	for n := 1; ; n++ {
		if name := fmt.Sprint("thing ", n); !slices.Contains(taken, name) {
			return name
		}
	}
}

// origin returns the checksum of a label's first photo, which an album never drops, or 0 if it has none.
func (a Album) origin(label string) uint32 {
	for _, p := range a.pages {
		if p.Label == label {
			return crc32.ChecksumIEEE(p.photo().JPEG)
		}
	}
	return 0
}

// namesForMerging returns what to call the unnamed things of another album, so that none is fused with a different thing here.
func (m *Memory) namesForMerging(other Album, otherLabels []string) map[string]string {
	own, taken := m.Brain.Labels(), slices.Concat(m.Brain.Labels(), m.SetAside.Labels(), otherLabels)
	names := map[string]string{}
	for _, label := range otherLabels {
		if !madeUpName.MatchString(label) {
			continue
		}
		origin := other.origin(label)
		same := slices.IndexFunc(own, func(each string) bool { return m.Album.origin(each) == origin })
		if same >= 0 {
			names[label] = own[same]
		} else if slices.Contains(own, label) {
			names[label] = freeName(taken)
			taken = append(taken, names[label])
		}
	}
	return names
}

// RenumberSetAside gives another number to each unnamed thing in a set-aside brain that shares its name with a different thing here.
// Otherwise renaming or forgetting the one would reach the other.
func (m *Memory) RenumberSetAside() {
	own := m.Brain.Labels()
	newNames := map[uint32]string{} // Its keys are origins, so that a thing has one name in all the brains that know it.
	m.SetAside.Brains = slices.Clone(m.SetAside.Brains)
	for i := range m.SetAside.Brains {
		names := slices.Clone(m.SetAside.Brains[i].Names)
		m.SetAside.Brains[i].Names = names
		for j, name := range names {
			if !madeUpName.MatchString(name.Now) || !slices.Contains(own, name.Now) || m.Album.origin(name.Now) == name.Origin {
				continue
			}
			if newNames[name.Origin] == "" || slices.Contains(m.SetAside.Brains[i].Labels(), newNames[name.Origin]) {
				newNames[name.Origin] = m.FreeName()
			}
			names[j].Now = newNames[name.Origin]
		}
	}
}
