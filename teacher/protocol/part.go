package protocol

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
)

const (
	// PartSize is the most bytes of a brain file that we put in one part. With its header it is under 64 KiB.
	PartSize = 60 << 10
	// PartsAhead is how many parts may be on their way before the first of them is acknowledged.
	PartsAhead = 8
	// LargestUpload is the most bytes in a brain file that is sent whole, in one message.
	LargestUpload = 64 << 20
)

// Part is a stretch of a brain file. Brokers limit the size of a message, so a file travels as a run of these.
// A part is sent as one line of JSON, followed by its bytes.
type Part struct {
	Transaction json.RawMessage `json:"transaction,omitempty"`
	Transfer    string          `json:"transfer"` // Transfer is any name, which all the parts of one file share.
	Offset      int64           `json:"offset"`   // Offset is where the part's bytes begin in the file.
	Size        int64           `json:"size"`     // Size is the size of the whole file.
	Bytes       []byte          `json:"-"`
}

// IsLast reports whether the part ends its file.
func (p Part) IsLast() bool { return p.Offset+int64(len(p.Bytes)) >= p.Size }

// Payload returns the part as it is sent.
func (p Part) Payload() ([]byte, error) {
	header, err := json.Marshal(p)
	return slices.Concat(header, []byte("\n"), p.Bytes), err
}

// ParsePart reads a part. It reports false for anything else, such as a whole file.
func ParsePart(payload []byte) (p Part, ok bool) {
	header, rest, found := bytes.Cut(payload, []byte("\n"))
	if !found || decode(header, &p) != nil || p.Transfer == "" {
		return Part{}, false
	}
	p.Bytes = rest
	return p, true
}

// parseUpload reads the payload of an upload, which is a part or else a whole file.
func parseUpload(payload []byte) (Part, error) {
	if p, ok := ParsePart(payload); ok {
		fits := p.Offset >= 0 && p.Offset <= p.Size && int64(len(p.Bytes)) <= p.Size-p.Offset
		return p, need(fits, `a part must lie inside its file: check "offset" and "size"`)
	}
	sum := sha256.Sum256(payload)
	whole := Part{Transaction: FileTransaction(sum[:]), Size: int64(len(payload)), Bytes: payload}
	return whole, need(len(payload) <= LargestUpload, "a brain file of over 64 MB must be sent in parts")
}

// FileTransaction returns the transaction of a file that is sent whole, and so has no room
// for one of its own: the first 16 hex digits of the given SHA-256.
func FileTransaction(sum []byte) json.RawMessage { return fmt.Appendf(nil, `"%x"`, sum[:8]) }
