package container

import (
	"encoding/binary"
	"fmt"
	"io"
	"slices"
)

// An MP4 file is a row of boxes. Each begins with its size, which counts this header, and its type.
const (
	boxHeaderBytes = 8
	// A box with this size runs to the end of the file.
	sizeToEnd = 0
	// A box with this size has its true size in the eight bytes after the header.
	sizeFollows = 1
)

// videoBoxes hold the index, the index of a fragment, and the frames.
// Other types are not judged, since phones append data of their own that is no box at all.
var videoBoxes = []string{"moov", "moof", "mdat"}

func checkMP4(file *io.SectionReader) error {
	hasIndex := false
	for offset := int64(0); ; {
		kind, size := boxAt(file, offset)
		fits := size <= uint64(file.Size()-offset)
		if !fits && slices.Contains(videoBoxes, kind) {
			return endsEarly(file, uint64(offset)+size)
		}
		if !fits || size < boxHeaderBytes {
			break
		}
		hasIndex = hasIndex || kind == "moov"
		offset += int64(size)
	}
	if !hasIndex {
		return fmt.Errorf("%w: it has no index, as when a recording is not finished", ErrDamaged)
	}
	return nil
}

// boxAt returns the type and size of a box. The size is 0 where the file has no whole header.
func boxAt(file *io.SectionReader, offset int64) (kind string, size uint64) {
	header := bytesAt(file, offset, boxHeaderBytes)
	if header == nil {
		return "", 0
	}
	kind = string(header[4:])
	size = uint64(binary.BigEndian.Uint32(header))
	switch size {
	case sizeToEnd:
		size = uint64(file.Size() - offset)
	case sizeFollows:
		largeSize := bytesAt(file, offset+boxHeaderBytes, 8)
		if largeSize == nil {
			return "", 0
		}
		size = binary.BigEndian.Uint64(largeSize)
	}
	return kind, size
}
