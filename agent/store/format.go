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

// header follows the magic, in little-endian order.
type header struct {
	Version  uint32
	Checksum uint32 // CRC-32C of the body
	Length   uint64 // of the body
}

type body struct {
	Network brain.Snapshot `cbor:"network"`
	Album   []Photo        `cbor:"album"`
}

// Memory is all that a brain file holds.
type Memory struct {
	Brain *brain.Brain
	Album Album
}

// Newborn returns the memory of a robot that has learned nothing.
func Newborn(s brain.Settings) (*Memory, error) {
	b, err := brain.New(s)
	return &Memory{Brain: b}, err
}

// Snapshot is a memory at one moment. It is quick to take, and any goroutine may save it.
type Snapshot struct {
	network brain.Snapshot
	album   Album
}

// Snapshot returns the memory as it is now.
func (m *Memory) Snapshot() Snapshot {
	return Snapshot{m.Brain.Snapshot(), Album{pages: slices.Clone(m.Album.pages)}}
}

func (s Snapshot) encode() ([]byte, error) {
	data, err := cbor.Marshal(body{s.network, s.album.Photos()})
	if err != nil {
		return nil, err
	}
	head, err := binary.Append([]byte(magic), binary.LittleEndian, header{version, crc32.Checksum(data, castagnoli), uint64(len(data))})
	return append(head, data...), err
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
	case h.Version > version:
		return nil, fmt.Errorf("%w, in format %d, and this one reads up to %d: upgrade wwn", ErrNewer, h.Version, version)
	case h.Length != uint64(len(data)):
		return nil, fmt.Errorf("%w: it has %d bytes of content, and should have %d", ErrDamaged, len(data), h.Length)
	case h.Version == 0 || h.Checksum != crc32.Checksum(data, castagnoli):
		return nil, fmt.Errorf("%w: its checksum does not match", ErrDamaged)
	}
	var b body
	m := &Memory{}
	if err = cbor.Unmarshal(data, &b); err == nil {
		m.Brain, err = b.Network.Wake(s.Alpha)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	for _, photo := range b.Album {
		m.Album.pages = append(m.Album.pages, page{Photo: photo})
	}
	return m, nil
}
