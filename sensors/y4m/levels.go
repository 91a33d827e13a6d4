package y4m

import "math"

// These tables take television levels (BT.601) to the full range that a Frame holds.
var (
	lumaLevels   = levelTable(16, 0, 255.0/219)
	chromaLevels = levelTable(128, 128, 255.0/224)
)

// levelTable returns a table that moves the level oldZero to newZero, and stretches the others about it by gain.
func levelTable(oldZero, newZero, gain float64) (table [256]byte) {
	for level := range table {
		stretched := math.Round((float64(level)-oldZero)*gain + newZero)
		table[level] = byte(min(max(stretched, 0), 255))
	}
	return table
}

// mapLevels replaces each sample of a plane with its entry in a table.
func mapLevels(plane []byte, table *[256]byte) {
	for ; len(plane) >= 8; plane = plane[8:] { // The loop is unrolled, since every pixel passes here.
		p := (*[8]byte)(plane)
		p[0], p[1], p[2], p[3] = table[p[0]], table[p[1]], table[p[2]], table[p[3]]
		p[4], p[5], p[6], p[7] = table[p[4]], table[p[5]], table[p[6]], table[p[7]]
	}
	for i, level := range plane {
		plane[i] = table[level]
	}
}
