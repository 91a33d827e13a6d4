package cborstream

import (
	"errors"
	"io"
)

// longestHead is the most bytes in the head of an item: its first byte, and an argument of 64 bits.
const longestHead = 9

// scanner finds where items end, by reading their heads and leaping over their strings.
type scanner struct {
	item   Item
	offset int64 // of the next head

	// The bytes that were read last, which saves a system call for most heads.
	window      []byte
	windowStart int64
	memory      [512]byte
}

// peek returns the bytes at the offset: enough for a head, unless the item ends first.
func (s *scanner) peek() ([]byte, error) {
	if s.offset+longestHead > s.windowStart+int64(len(s.window)) {
		n, err := s.item.ReadAt(s.memory[:], s.offset)
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		s.window, s.windowStart = s.memory[:n], s.offset
	}
	return s.window[s.offset-s.windowStart:], nil
}

// head reads the major type and the argument that begin an item (section 3).
// It refuses an indefinite length, which no writer of ours uses.
func (s *scanner) head() (major byte, argument uint64, err error) {
	data, err := s.peek()
	if err != nil {
		return 0, 0, err
	}
	if len(data) == 0 {
		return 0, 0, errMalformed
	}
	major, info := data[0]>>5, data[0]&31
	s.offset++
	if info < 24 {
		return major, uint64(info), nil
	}
	size := 1 << (info - 24)
	if size >= longestHead || size >= len(data) {
		return 0, 0, errMalformed
	}
	for _, b := range data[1 : 1+size] {
		argument = argument<<8 | uint64(b)
	}
	s.offset += int64(size)
	return major, argument, nil
}

// skip moves past one item, inside which others may nest to the given depth.
func (s *scanner) skip(depth int) error {
	major, argument, err := s.head()
	if err != nil {
		return err
	}
	left := uint64(s.item.Size() - s.offset)
	if depth == 0 || major >= byteString && major <= dictionary && argument > left {
		return errMalformed
	}
	var inside uint64
	switch major {
	case byteString, textString:
		s.offset += int64(argument)
	case array:
		inside = argument
	case dictionary:
		inside = 2 * argument
	case tag:
		inside = 1
	}
	for range inside {
		if err := s.skip(depth - 1); err != nil {
			return err
		}
	}
	return nil
}
