package dn

import (
	"encoding/binary"
	"errors"
	"math"
	"unsafe"

	"golang.org/x/sys/cpu"
)

// Weights is a synaptic vector. It is saved as little-endian float32 values.
type Weights []float32

// MarshalBinary implements [encoding.BinaryMarshaler]. The result must only be read.
// It shares the weights' memory where it can, or each save would leave the whole brain as garbage.
func (w Weights) MarshalBinary() ([]byte, error) {
	if cpu.IsBigEndian {
		return binary.Append(nil, binary.LittleEndian, []float32(w))
	}
	firstByte := (*byte)(unsafe.Pointer(unsafe.SliceData(w)))
	return unsafe.Slice(firstByte, 4*len(w)), nil
}

// UnmarshalBinary implements [encoding.BinaryUnmarshaler].
func (w *Weights) UnmarshalBinary(data []byte) error {
	// The limit is far above any real weight, and far below overflow.
	const limit = 1e6
	if len(data)%4 != 0 {
		return errors.New("weights are cut short")
	}
	*w = make(Weights, len(data)/4)
	for i := range *w {
		v := math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
		if !(v > -limit && v < limit) {
			return errors.New("a weight is not a usable number")
		}
		(*w)[i] = v
	}
	return nil
}
