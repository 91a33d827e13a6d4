package protocol

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"image/jpeg"

	"wwn/scene"
)

// previewQuality trades the picture's looks against Wi-Fi and encoding time.
const previewQuality = 75

// commentHead starts a JPEG whose first segment is a comment. The comment's length follows.
const commentHead = "\xFF\xD8\xFF\xFE"

// Caption is the JSON in a preview's JPEG comment, so that a picture and what
// the robot saw in it cannot come apart.
type Caption struct {
	Boot string `json:"boot"`
	Sight
}

// EncodePreview returns a frame as a JPEG with a caption.
func EncodePreview(f *scene.Frame, c Caption) ([]byte, error) {
	comment, err := json.Marshal(c)
	if err != nil {
		return nil, err
	}
	// The encoder writes a start marker of its own, so let it begin two bytes early and write over that.
	head := append(binary.BigEndian.AppendUint16([]byte(commentHead), uint16(len(comment)+2)), comment...)
	out := bytes.NewBuffer(make([]byte, len(head)-2, len(f.Y)/4+len(head)))
	if err := jpeg.Encode(out, &f.YCbCr, &jpeg.Options{Quality: previewQuality}); err != nil {
		return nil, err
	}
	copy(out.Bytes(), head)
	return out.Bytes(), nil
}
