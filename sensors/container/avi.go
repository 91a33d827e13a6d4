package container

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"
)

// An AVI file is a tree of chunks. Each begins with its type and its size, which does not count this header.
const (
	chunkHeaderBytes = 8
	// A RIFF or LIST chunk has a name after its header, and then other chunks.
	listHeaderBytes = 12
	// unknownSize is left in a list's header by a program that writes to a pipe.
	unknownSize = math.MaxUint32
)

// checkAVI visits every chunk in the order of the file, stepping into lists and over the others.
func checkAVI(file *io.SectionReader) error {
	var riffEnd int64 // A long video has several RIFF chunks, and this is the end of the latest.
	for offset := int64(0); ; {
		header := bytesAt(file, offset, chunkHeaderBytes)
		if header == nil {
			return nil
		}
		kind := string(header[:4])
		size := int64(binary.LittleEndian.Uint32(header[4:]))
		end := offset + chunkHeaderBytes + size
		isList := kind == "RIFF" || kind == "LIST"
		isOpenEnded := isList && size == unknownSize
		if kind == "RIFF" {
			riffEnd = end
		}
		switch {
		case offset >= riffEnd: // What a camera appends is no part of the video.
			return nil
		case slices.ContainsFunc(header[:4], isUnprintable):
			return fmt.Errorf("%w: its frames break off at byte %d", ErrDamaged, offset)
		case end > file.Size() && !isOpenEnded:
			return endsEarly(file, uint64(end))
		case isList:
			offset += listHeaderBytes
		default:
			offset = end + size%2 // Chunks are padded to an even size.
		}
	}
}

func isUnprintable(b byte) bool { return b < ' ' || b > '~' }
