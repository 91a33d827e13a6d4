// Package store keeps a brain and its album in a file. docs/brain-file.md describes the format.
// No file is ever whole in memory: each is read and written one neuron or photo at a time.
package store

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash"
	"hash/crc32"
	"io"
	"os"
)

const (
	magic   = "WWNBRAIN"
	version = 3
	// headSize is the size of the magic and the header.
	headSize = len(magic) + 16
	// largestFile is several times the size of a full brain with a full album.
	largestFile = 1 << 30
)

// Reasons why a file does not open.
var (
	ErrForeign = errors.New("it is not a brain file")
	ErrDamaged = errors.New("it is damaged")
	ErrNewer   = errors.New("it was written by a newer wwn")
)

// header follows the magic, in little-endian order. It is the same in every version.
type header struct {
	Version  uint32
	Checksum uint32 // The CRC-32C of the version and the body.
	Length   uint64 // The size of the body.
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// newChecksum returns a checksum that is ready for a body.
// It covers the version too, so that damage there is not taken for a newer format.
func newChecksum(version uint32) hash.Hash32 {
	sum := crc32.New(castagnoli)
	_ = binary.Write(sum, binary.LittleEndian, version) // A hash never fails.
	return sum
}

// Sealed is a brain file that has been measured and is ready to be written, any number of times.
type Sealed struct {
	header header
	body   io.WriterTo
}

// seal measures a body, and returns the file that holds it.
func seal(version uint32, body io.WriterTo) (Sealed, error) {
	sum := newChecksum(version)
	length, err := body.WriteTo(sum)
	return Sealed{header{version, sum.Sum32(), uint64(length)}, body}, err
}

// Size returns the file's size in bytes.
func (s Sealed) Size() int64 { return int64(headSize) + int64(s.header.Length) }

// WriteTo implements [io.WriterTo].
func (s Sealed) WriteTo(w io.Writer) (int64, error) {
	head, _ := binary.Append([]byte(magic), binary.LittleEndian, s.header) // It has a fixed size, so this cannot fail.
	if n, err := w.Write(head); err != nil {
		return int64(n), err
	}
	n, err := s.body.WriteTo(w)
	return int64(headSize) + n, err
}

// readHeader checks the first bytes of a file of the given size.
func readHeader(first []byte, size int64) (h header, err error) {
	rest, isBrain := bytes.CutPrefix(first, []byte(magic))
	if !isBrain || size > largestFile {
		return h, ErrForeign
	}
	if _, err := binary.Decode(rest, binary.LittleEndian, &h); err != nil {
		return h, fmt.Errorf("%w: its header is cut short", ErrDamaged)
	}
	if content := size - int64(headSize); h.Length != uint64(content) {
		return h, fmt.Errorf("%w: it has %d bytes of content, and should have %d", ErrDamaged, content, h.Length)
	}
	return h, nil
}

// bodyOf returns a file's header and body. It reads only the header.
func bodyOf(file *io.SectionReader) (header, *io.SectionReader, error) {
	first := make([]byte, headSize)
	n, err := file.ReadAt(first, 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return header{}, nil, err
	}
	h, err := readHeader(first[:n], file.Size())
	return h, io.NewSectionReader(file, int64(headSize), int64(h.Length)), err
}

// Fingerprint tells one brain file from another, by its checksum and length.
type Fingerprint struct{ header header }

// FingerprintOf returns a file's fingerprint. It reads only the header.
func FingerprintOf(file *io.SectionReader) (Fingerprint, error) {
	h, _, err := bodyOf(file)
	return Fingerprint{h}, err
}

// unseal returns a file's body, once its checksum and version have been checked.
func unseal(file *io.SectionReader) (*io.SectionReader, error) {
	h, body, err := bodyOf(file)
	if err != nil {
		return nil, err
	}
	sum := newChecksum(h.Version)
	if _, err := (verbatim{body}).WriteTo(sum); err != nil {
		return nil, err
	}
	switch {
	case h.Version == 0 || h.Checksum != sum.Sum32():
		return nil, fmt.Errorf("%w: its checksum does not match", ErrDamaged)
	case h.Version > version:
		return nil, fmt.Errorf("%w, in format %d, and this one reads up to %d: upgrade wwn", ErrNewer, h.Version, version)
	}
	return body, nil
}

// verbatim is a part of a file, which can be copied any number of times.
type verbatim struct{ part *io.SectionReader }

// WriteTo implements [io.WriterTo].
func (v verbatim) WriteTo(w io.Writer) (int64, error) {
	return io.Copy(w, io.NewSectionReader(v.part, 0, v.part.Size()))
}

// withFile opens a file for as long as a function uses it.
func withFile(path string, use func(*io.SectionReader) error) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return ErrForeign
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	// A save may have replaced the file since it was looked at.
	info, err = file.Stat()
	if err != nil {
		return err
	}
	return use(io.NewSectionReader(file, 0, info.Size()))
}
