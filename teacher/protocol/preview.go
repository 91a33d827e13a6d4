package protocol

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"image"
	"image/jpeg"
	"slices"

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
	out := bytes.NewBuffer(make([]byte, 0, len(f.Y)/6))
	out.Write(append(binary.BigEndian.AppendUint16([]byte(commentHead), uint16(len(comment)+2)), comment...))

	// The encoder gathers colour pixels one by one, which is a third of its time. So
	// it is given each plane as a grey picture, and those become the three scans of one.
	chroma := image.Rect(0, 0, f.CStride, len(f.Cb)/f.CStride)
	for i, plane := range []*image.Gray{{Pix: f.Y, Stride: f.YStride, Rect: f.Rect}, {Pix: f.Cb, Stride: f.CStride, Rect: chroma}, {Pix: f.Cr, Stride: f.CStride, Rect: chroma}} {
		start := out.Len()
		if err := jpeg.Encode(out, plane, &jpeg.Options{Quality: previewQuality}); err != nil {
			return nil, err
		}
		head, scan := splitJPEG(out.Bytes()[start:])
		if scan[scanComponent] = byte(1 + i); i == 0 {
			scan = append(head, scan...)
		}
		out.Truncate(start)
		out.Write(scan)
	}
	return append(out.Bytes(), 0xFF, endOfImage), nil
}

// JPEG's markers, and the place in a scan's header that says which component it is of (ITU T.81, annex B).
const startOfFrame, startOfScan, endOfImage, scanComponent = 0xC0, 0xDA, 0xD9, 5

// splitJPEG returns a grey JPEG's tables, under the frame header of a 4:2:0 picture, and its scan.
func splitJPEG(grey []byte) (head, scan []byte) {
	for grey = grey[2:]; grey[1] != startOfScan; {
		segment := grey[:2+binary.BigEndian.Uint16(grey[2:])]
		if grey = grey[len(segment):]; segment[1] == startOfFrame {
			segment = slices.Concat([]byte{0xFF, startOfFrame, 0, 17}, segment[4:9], []byte{3, 1, 0x22, 0, 2, 0x11, 0, 3, 0x11, 0})
		}
		head = append(head, segment...)
	}
	return head, grey[:len(grey)-2]
}
