package outline

import (
	_ "embed" // The weights are part of the program.
	"sync"

	"wwn/brain/internal/dn"
)

// innateWeights is what `make innate` has fitted, as little-endian float32 values.
//
//go:embed innate.weights
var innateWeights []byte

var decodedWeights = sync.OnceValue(func() (weights dn.Weights) {
	if err := weights.UnmarshalBinary(innateWeights); err != nil {
		panic(err)
	}
	return weights
})

// Innate returns the read-out that every brain is born with.
func Innate() *Network {
	n, err := NewNetwork(decodedWeights())
	if err != nil {
		panic(err) // The weights were fitted for other layers.
	}
	return n
}
