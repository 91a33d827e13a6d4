package cborstream

import (
	"io"

	"github.com/fxamacker/cbor/v2"
)

// Writer writes a document piece by piece. After an error it writes nothing more, and Result returns that error.
type Writer struct {
	out     io.Writer
	encoder *cbor.Encoder
	written int64
	err     error
}

// NewWriter returns a writer of a document to out.
func NewWriter(out io.Writer) *Writer {
	w := &Writer{out: out}
	w.encoder = cbor.NewEncoder(w)
	return w
}

// Write implements [io.Writer], for bytes that are encoded already.
func (w *Writer) Write(data []byte) (n int, err error) {
	if w.err == nil {
		n, w.err = w.out.Write(data)
		w.written += int64(n)
	}
	return n, w.err
}

// Encode writes values whole, one after another.
func (w *Writer) Encode(values ...any) {
	for _, value := range values {
		if w.err == nil {
			w.Fail(w.encoder.Encode(value))
		}
	}
}

// EncodeAll writes a slice as an array, one element at a time.
func EncodeAll[T any](w *Writer, values []T) {
	w.Array(len(values))
	for i := range values {
		w.Encode(&values[i])
	}
}

// Array begins an array, whose elements must follow.
func (w *Writer) Array(elements int) { w.head(array, uint64(elements)) }

// Map begins a map, whose keys and values must follow in turn.
func (w *Writer) Map(pairs int) { w.head(dictionary, uint64(pairs)) }

// Embed writes a byte string that holds what inner writes, which must be of the given size.
func (w *Writer) Embed(inner io.WriterTo, size int64) {
	w.head(byteString, uint64(size))
	_, err := inner.WriteTo(w)
	w.Fail(err)
}

// head writes the head of an item, which is that of an unsigned number with another major type.
func (w *Writer) head(major byte, argument uint64) {
	head, _ := cbor.Marshal(argument) // A number can always be encoded.
	head[0] |= major << 5
	_, _ = w.Write(head) // The error is kept for Result.
}

// Fail ends the document with an error, unless that is nil.
func (w *Writer) Fail(err error) {
	if w.err == nil {
		w.err = err
	}
}

// Result returns the number of bytes written, and the first error.
func (w *Writer) Result() (int64, error) { return w.written, w.err }

// Document is a function that writes a document. It may be called any number of times.
type Document func(*Writer)

// WriteTo implements [io.WriterTo].
func (d Document) WriteTo(out io.Writer) (int64, error) {
	w := NewWriter(out)
	d(w)
	return w.Result()
}
