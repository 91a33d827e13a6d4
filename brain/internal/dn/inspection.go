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
	Types                       []float32 // for each TM neuron, the best pre-response anywhere of a neuron that drives it
}

// NewAttention returns blank maps for a TM of the given size.
func NewAttention(covers scene.Box, cols, rows, types int) *Attention {
	n := cols * rows
	return &Attention{covers, cols, rows, make([]float32, n), make([]float32, n), make([]float32, n), make([]float32, types)}
}

// Note takes in the response of a neuron that drives tm, over the places under a box.
func (a *Attention) Note(over scene.Box, tm int, bottomUp, topDown, alpha float32) {
	span := func(from, length, origin, whole float64, n int) (first, end int) {
		first = int((from-origin)/whole*float64(n) + 0.5)
		return max(first, 0), min(max(int((from+length-origin)/whole*float64(n)+0.5), first+1), n)
	}
	left, right := span(over.X, over.W, a.Covers.X, a.Covers.W, a.Cols)
	top, bottom := span(over.Y, over.H, a.Covers.Y, a.Covers.H, a.Rows)
	pre := Blend(alpha, bottomUp, topDown)
	for row := top; row < bottom; row++ {
		for i := row*a.Cols + left; i < row*a.Cols+right; i++ {
			a.BottomUp[i], a.TopDown[i], a.Combined[i] = max(a.BottomUp[i], bottomUp), max(a.TopDown[i], topDown), max(a.Combined[i], pre)
		}
	}
	a.Types[tm] = max(a.Types[tm], pre)
}

// Portrait is a picture of bottom-up weights.
type Portrait struct {
	Title   string
	Weights *image.RGBA
}
