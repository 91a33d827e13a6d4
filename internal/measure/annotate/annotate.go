// Package annotate draws a sight on its frame.
package annotate

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"wwn/scene"
	"wwn/teacher/protocol"
)

var green, grey = color.RGBA{0x4a, 0xde, 0x80, 0xff}, color.RGBA{203, 213, 225, 255}

// Painter annotates frames of one size.
type Painter struct {
	face  font.Face
	line  int // pixels
	frame scene.Frame
}

// New returns a painter for frames of the given height.
func New(height int) (*Painter, error) {
	bold, err := opentype.Parse(gobold.TTF)
	if err != nil {
		return nil, err
	}
	face, err := opentype.NewFace(bold, &opentype.FaceOptions{Size: max(float64(height)/24, 11), DPI: 72, Hinting: font.HintingFull})
	return &Painter{face: face, line: 2 * (1 + height/720)}, err
}

// Paint returns a copy of a frame with its sight drawn on. The copy is valid until the next call.
func (p *Painter) Paint(f *scene.Frame, sight protocol.Sight) *scene.Frame {
	p.frame.Copy(f)
	for _, other := range sight.Others {
		p.outline(other, grey)
	}
	if sight.Label != "" {
		p.outline(sight.Thing, green)
	}
	return &p.frame
}

func (p *Painter) outline(thing protocol.Thing, ink color.RGBA) {
	f := &p.frame
	box := thing.Box.Pixels(f.Rect.Max)
	inner := box.Inset(p.line)
	p.fill(box, func(at image.Point) color.RGBA {
		if at.In(inner) {
			return color.RGBA{}
		}
		return ink
	})

	words, metrics := fmt.Sprintf(" %s %.0f%% ", thing.Label, 100*thing.Confidence), p.face.Metrics()
	size := image.Pt(font.MeasureString(p.face, words).Ceil(), metrics.Height.Ceil())
	corner := image.Pt(max(min(box.Min.X, f.Width()-size.X), 0), max(box.Min.Y-size.Y, 0))
	tag := image.NewRGBA(image.Rectangle{corner, corner.Add(size)})
	draw.Draw(tag, tag.Rect, image.NewUniform(ink), image.Point{}, draw.Src)
	(&font.Drawer{Dst: tag, Src: image.Black, Face: p.face, Dot: fixed.P(corner.X, corner.Y+metrics.Ascent.Floor())}).DrawString(words)
	p.fill(tag.Rect, func(at image.Point) color.RGBA { return tag.RGBAAt(at.X, at.Y) })
}

func (p *Painter) fill(r image.Rectangle, colour func(image.Point) color.RGBA) {
	r = r.Intersect(p.frame.Rect)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			p.frame.Paint(x, y, colour(image.Pt(x, y)))
		}
	}
}
