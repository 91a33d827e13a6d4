package y4m

import (
	"encoding/binary"
	"math"
	"sync"
)

// levelTable has the new levels of each pair of samples. Every pixel passes through one, and pairs halve the look-ups.
type levelTable [1 << 16]uint16

// These tables take television levels (BT.601) to the full range that a Frame holds.
var (
	lumaLevels   = sync.OnceValue(func() *levelTable { return newLevelTable(16, 0, 255.0/219) })
	chromaLevels = sync.OnceValue(func() *levelTable { return newLevelTable(128, 128, 255.0/224) })
)

// newLevelTable returns a table that moves the level oldZero to newZero, and stretches the others about it by gain.
func newLevelTable(oldZero, newZero, gain float64) *levelTable {
	var single [256]uint16
	for level := range single {
		stretched := math.Round((float64(level)-oldZero)*gain + newZero)
		single[level] = uint16(min(max(stretched, 0), 255))
	}
	table := &levelTable{}
	for pair := range table {
		table[pair] = single[pair>>8]<<8 | single[byte(pair)]
	}
	return table
}

// apply replaces each sample of a plane with its new level.
func (t *levelTable) apply(plane []byte) {
	for ; len(plane) >= 8; plane = plane[8:] {
		old := binary.LittleEndian.Uint64(plane)
		low := uint64(t[uint16(old)]) | uint64(t[uint16(old>>16)])<<16
		high := uint64(t[uint16(old>>32)]) | uint64(t[old>>48])<<16
		binary.LittleEndian.PutUint64(plane, low|high<<32)
	}
	for i, level := range plane {
		plane[i] = byte(t[level])
	}
}
