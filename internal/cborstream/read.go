// Package cborstream reads and writes a large CBOR document (RFC 8949) one element at a time,
// so that its encoding is never whole in memory. The cbor library encodes each element.
package cborstream

import (
	"errors"
	"io"
	"slices"

	"github.com/fxamacker/cbor/v2"
)

// Item is the encoding of one value, which stays where it is until it is decoded.
type Item = *io.SectionReader

// The major types of section 3.1.
const (
	byteString = 2
	textString = 3
	array      = 4
	dictionary = 5
	tag        = 6
	simple     = 7
)

// null is the simple value that the library writes for a nil slice.
const null = 22

// Limits on what is read, far above any that is written.
const (
	deepestNesting = 32
	mostElements   = 1 << 17
	largestElement = 16 << 20 // bytes
)

var errMalformed = errors.New("its structure is not as expected")

// Decode reads a small item whole. A missing item, which is nil, leaves the value as it is.
func Decode(item Item, into any) error {
	_, err := decode(item, into, nil)
	return err
}

// DecodeAll decodes each element of an array, and appends it to a slice.
func DecodeAll[T any](item Item, into *[]T) error {
	elements, err := Elements(item)
	if err != nil {
		return err
	}
	*into = slices.Grow(*into, len(elements))
	var buffer []byte
	for _, element := range elements {
		var value T
		buffer, err = decode(element, &value, buffer)
		if err != nil {
			return err
		}
		*into = append(*into, value)
	}
	return nil
}

// decode reads an item into a buffer, decodes it, and returns the buffer for use again.
func decode(item Item, into any, buffer []byte) ([]byte, error) {
	if item == nil {
		return buffer, nil
	}
	if item.Size() > largestElement {
		return buffer, errors.New("a part of it is too large")
	}
	buffer = slices.Grow(buffer[:0], int(item.Size()))[:item.Size()]
	if _, err := item.ReadAt(buffer, 0); err != nil {
		return buffer, err
	}
	return buffer, cbor.Unmarshal(buffer, into)
}

// Elements returns the elements of an array. A missing item or a null has none.
func Elements(item Item) ([]Item, error) { return children(item, array, 1) }

// Fields returns the values of a map whose keys are text. A missing item or a null has none.
func Fields(item Item) (map[string]Item, error) {
	items, err := children(item, dictionary, 2)
	if err != nil {
		return nil, err
	}
	fields := map[string]Item{}
	for pair := range slices.Chunk(items, 2) {
		var key string
		if err := Decode(pair[0], &key); err != nil {
			return nil, err
		}
		fields[key] = pair[1]
	}
	return fields, nil
}

// Embedded returns the item that is encoded inside a byte string.
func Embedded(item Item) (Item, error) {
	if item == nil {
		return nil, errMalformed
	}
	s := &scanner{item: item}
	major, length, err := s.head()
	if err != nil {
		return nil, err
	}
	if major != byteString || length != uint64(item.Size()-s.offset) {
		return nil, errMalformed
	}
	return io.NewSectionReader(item, s.offset, int64(length)), nil
}

// children returns the items inside an array or a map, each entry of which is made of so many items.
func children(item Item, want byte, itemsEach uint64) ([]Item, error) {
	if item == nil {
		return nil, nil
	}
	s := &scanner{item: item}
	major, count, err := s.head()
	switch {
	case err != nil:
		return nil, err
	case major == simple && count == null:
		return nil, nil
	case major != want || count > mostElements:
		return nil, errMalformed
	}
	var items []Item
	for range count * itemsEach {
		start := s.offset
		if err := s.skip(deepestNesting); err != nil {
			return nil, err
		}
		items = append(items, io.NewSectionReader(item, start, s.offset-start))
	}
	return items, nil
}
