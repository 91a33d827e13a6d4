package sensors

import (
	"encoding/binary"
	"slices"

	"wwn/scene"
)

// Mounting is how a camera's picture differs from the upright one.
type Mounting struct {
	UpsideDown bool `toml:"upside_down"`
	Mirrored   bool `toml:"mirrored"`
}

// Right makes a frame upright. Doing it twice undoes it.
func (m Mounting) Right(f *scene.Frame) {
	m.flipPlane(f.Y, f.YStride)
	m.flipPlane(f.Cb, f.CStride)
	m.flipPlane(f.Cr, f.CStride)
}

func (m Mounting) flipPlane(plane []byte, stride int) {
	if m.UpsideDown {
		reverse(plane)
	}
	if m.Mirrored {
		for row := range slices.Chunk(plane, stride) {
			reverse(row)
		}
	}
}

// reverse is slices.Reverse, eight bytes at a time.
func reverse(b []byte) {
	for ; len(b) >= 16; b = b[8 : len(b)-8] {
		end := b[len(b)-8:]
		first := binary.LittleEndian.Uint64(b)
		last := binary.LittleEndian.Uint64(end)
		binary.BigEndian.PutUint64(b, last)
		binary.BigEndian.PutUint64(end, first)
	}
	slices.Reverse(b)
}
