package dn

import (
	"image"

	"wwn/scene"
)

// Attention is Y's response over part of a frame, as three maps of Cols by Rows values, row by row.
// Each has the best that any neuron does at a place.
type Attention struct {
	Covers                      scene.Box
	Cols, Rows                  int
	BottomUp, TopDown, Combined []float32
	// Types holds, for each TM neuron, the best pre-response anywhere of a neuron that drives it.
	Types []float32
}

// NewAttention returns blank maps for a TM of the given size.
func NewAttention(covers scene.Box, cols, rows, types int) *Attention {
	return &Attention{
		Covers:   covers,
		Cols:     cols,
		Rows:     rows,
		BottomUp: make([]float32, cols*rows),
		TopDown:  make([]float32, cols*rows),
		Combined: make([]float32, cols*rows),
		Types:    make([]float32, types),
	}
}

// Note takes in the response of a neuron that drives tm, over the places under a box.
func (a *Attention) Note(over scene.Box, tm int, bottomUp, topDown, alpha float32) {
	left, right := placesUnder(over.X, over.W, a.Covers.X, a.Covers.W, a.Cols)
	top, bottom := placesUnder(over.Y, over.H, a.Covers.Y, a.Covers.H, a.Rows)
	preResponse := Blend(alpha, bottomUp, topDown)
	for row := top; row < bottom; row++ {
		for i := row*a.Cols + left; i < row*a.Cols+right; i++ {
			a.BottomUp[i] = max(a.BottomUp[i], bottomUp)
			a.TopDown[i] = max(a.TopDown[i], topDown)
			a.Combined[i] = max(a.Combined[i], preResponse)
		}
	}
	a.Types[tm] = max(a.Types[tm], preResponse)
}

// placesUnder returns the range of places that a stretch covers along one axis of a map.
// However short the stretch is, it covers one place, unless that is off the map.
func placesUnder(start, length, mapStart, mapLength float64, places int) (first, end int) {
	first = int((start-mapStart)/mapLength*float64(places) + 0.5)
	end = int((start+length-mapStart)/mapLength*float64(places) + 0.5)
	end = max(end, first+1)
	return max(first, 0), min(end, places)
}

// Portrait is a picture of bottom-up weights.
type Portrait struct {
	Title   string
	Weights *image.RGBA
}
