package cborstream

import (
	"bytes"
	"io"
	"testing"

	"github.com/fxamacker/cbor/v2"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

type record struct {
	Number int64
	Text   string
	Bytes  []byte
	Nested map[string][]float64
}

func itemOf(data []byte) Item { return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))) }

func TestItWritesAndReadsWhatTheLibraryDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		records := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) record {
			return record{
				rapid.Int64().Draw(t, "number"), rapid.String().Draw(t, "text"),
				make([]byte, rapid.IntRange(0, 70_000).Draw(t, "bytes")),
				map[string][]float64{"x": rapid.SliceOfN(rapid.Float64(), 1, 90).Draw(t, "floats")},
			}
		}), 1, 30).Draw(t, "records")
		inner, _ := cbor.Marshal(records)
		want, _ := cbor.Marshal(map[string][]byte{"records": inner})

		var got bytes.Buffer
		_, err := Document(func(w *Writer) {
			w.Map(1)
			w.Encode("records")
			w.Embed(Document(func(w *Writer) { EncodeAll(w, records) }), int64(len(inner)))
		}).WriteTo(&got)
		require.NoError(t, err)
		require.True(t, bytes.Equal(want, got.Bytes()))

		fields, err := Fields(itemOf(want))
		require.NoError(t, err)
		embedded, err := Embedded(fields["records"])
		require.NoError(t, err)
		var back []record
		require.NoError(t, DecodeAll(embedded, &back))
		require.Equal(t, records, back)

		_, err = Elements(itemOf(inner[:rapid.IntRange(0, len(inner)-1).Draw(t, "cut")]))
		require.Error(t, err)
	})
}

func TestClaimsBeyondTheLimitsAreRefused(t *testing.T) {
	for name, data := range map[string][]byte{
		"deep":        append(bytes.Repeat([]byte{0x81}, 1000), 0),
		"long array":  {0x9B, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF},
		"long string": {0x81, 0x5B, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF},
		"indefinite":  {0x9F, 0x01, 0xFF},
	} {
		_, err := Elements(itemOf(data))
		require.ErrorIs(t, err, errMalformed, name)
	}
}
