package y4m

import "math"

// Tables from television levels (BT.601) to the full range that a Frame holds.
var (
	lumaLevels   = levels(16, 0, 255.0/219)
	chromaLevels = levels(128, 128, 255.0/224)
)

func levels(from, to, gain float64) (table [256]byte) {
	for v := range table {
		table[v] = byte(min(max(math.Round((float64(v)-from)*gain+to), 0), 255))
	}
	return table
}

func widen(plane []byte, table *[256]byte) {
	for ; len(plane) >= 8; plane = plane[8:] { // unrolled, since every pixel passes here
		p := (*[8]byte)(plane)
		p[0], p[1], p[2], p[3] = table[p[0]], table[p[1]], table[p[2]], table[p[3]]
		p[4], p[5], p[6], p[7] = table[p[4]], table[p[5]], table[p[6]], table[p[7]]
	}
	for i, v := range plane {
		plane[i] = table[v]
	}
}
