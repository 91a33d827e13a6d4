// Package store keeps a brain and its album in a file. docs/brain-file.md describes the format.
package store

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/fxamacker/cbor/v2"

	"wwn/brain"
)

const (
	magic   = "WWNBRAIN"
	version = 1
	// largestFile is several times the size of a full brain with a full album.
	largestFile = 1 << 30
)

// Reasons why a file does not open.
var (
	ErrForeign = errors.New("it is not a brain file")
	ErrDamaged = errors.New("it is damaged")
	ErrNewer   = errors.New("it was written by a newer wwn")
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// header follows the magic, in little-endian order. It is the same in every version.
type header struct {
	Version  uint32
	Checksum uint32 // CRC-32C
	Length   uint64 // of the body
}

type body struct {
	contents
	Previous  *contents `cbor:"previous,omitempty"`
	Untouched bool      `cbor:"untouched,omitempty"`
}

type contents struct {
	Network brain.Snapshot `cbor:"network"`
	Album   []Photo        `cbor:"album"`
}

// Memory is all that a brain file holds.
type Memory struct {
	Brain *brain.Brain
	Album Album
	// Damage is why the memory is not that of the last save, if it is not.
	Damage error
	// Untouched is set while the brain is just as it was uploaded. Become clears it.
	Untouched bool
	previous  *Snapshot
}

// Newborn returns the memory of a robot that has learned nothing.
func Newborn(s brain.Settings) (*Memory, error) {
	b, err := brain.New(s)
	return &Memory{Brain: b}, err
}

// Snapshot is a memory at one moment. It is quick to take, and any goroutine may save it.
type Snapshot struct {
	network   brain.Snapshot
	album     Album
	previous  *Snapshot
	untouched bool
}

// Snapshot returns the memory as it is now.
func (m *Memory) Snapshot() Snapshot {
	return Snapshot{m.Brain.Snapshot(), Album{pages: slices.Clone(m.Album.pages)}, m.previous, m.Untouched}
}

// Export returns the snapshot as a file, without the brain that was set aside.
func (s Snapshot) Export() ([]byte, error) {
	s.previous, s.untouched = nil, false
	return s.encode()
}

func (s Snapshot) encode() ([]byte, error) {
	b := body{contents: contents{s.network, s.album.Photos()}, Untouched: s.untouched}
	if s.previous != nil {
		b.Previous = &contents{s.previous.network, s.previous.album.Photos()}
	}
	data, err := cbor.Marshal(b)
	if err != nil {
		return nil, err
	}
	return seal(version, data), nil
}

// seal returns the file of a body.
func seal(version uint32, body []byte) []byte {
	head, _ := binary.Append([]byte(magic), binary.LittleEndian, header{version, checksum(version, body), uint64(len(body))}) // it has a fixed size
	return append(head, body...)
}

// checksum covers the version too, so that damage there is not taken for a newer format.
func checksum(version uint32, body []byte) uint32 {
	return crc32.Update(crc32.Checksum(binary.LittleEndian.AppendUint32(nil, version), castagnoli), castagnoli, body)
}

// Import reads a file's bytes.
func Import(data []byte) (Snapshot, error) {
	m, err := decode(data, brain.Defaults())
	if err != nil {
		return Snapshot{}, err
	}
	return m.Snapshot(), nil
}

func decode(data []byte, s brain.Settings) (*Memory, error) {
	data, ok := bytes.CutPrefix(data, []byte(magic))
	if !ok {
		return nil, ErrForeign
	}
	var h header
	n, err := binary.Decode(data, binary.LittleEndian, &h)
	switch data = data[n:]; {
	case err != nil:
		return nil, fmt.Errorf("%w: its header is cut short", ErrDamaged)
	case h.Length != uint64(len(data)):
		return nil, fmt.Errorf("%w: it has %d bytes of content, and should have %d", ErrDamaged, len(data), h.Length)
	case h.Version == 0 || h.Checksum != checksum(h.Version, data):
		return nil, fmt.Errorf("%w: its checksum does not match", ErrDamaged)
	case h.Version > version:
		return nil, fmt.Errorf("%w, in format %d, and this one reads up to %d: upgrade wwn", ErrNewer, h.Version, version)
	}
	var b body
	var m *Memory
	if err = cbor.Unmarshal(data, &b); err == nil {
		m, err = b.wake(s.Temper)
	}
	if err == nil && b.Previous != nil {
		var previous *Memory
		if previous, err = b.Previous.wake(s.Temper); err == nil {
			m.previous = new(previous.Snapshot())
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	m.Untouched = b.Untouched
	return m, nil
}

func (c contents) wake(t brain.Temper) (m *Memory, err error) {
	m = &Memory{}
	count := map[string]int{}
	for _, photo := range c.Album {
		if count[photo.Label]++; count[photo.Label] > photosEach || len(count) > brain.MostLabels+1 {
			return nil, errors.New("its album has too many photos")
		}
		m.Album.pages = append(m.Album.pages, page{Photo: photo})
	}
	m.Brain, err = c.Network.Wake(t)
	return m, err
}
