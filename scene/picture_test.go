package scene

import (
	"image"
	"image/color"
	"image/color/palette"
	"image/draw"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestAnyKindAndSizeOfPictureKeepsItsColoursInPlace(t *testing.T) {
	left, right := color.RGBA{0xCC, 0x33, 0x33, 0xFF}, color.RGBA{0x00, 0x66, 0xFF, 0xFF}
	rapid.Check(t, func(t *rapid.T) {
		corner := image.Pt(rapid.IntRange(0, 9).Draw(t, "left"), rapid.IntRange(0, 9).Draw(t, "top"))
		size := image.Pt(rapid.IntRange(ShortestSide, 41).Draw(t, "width"), rapid.IntRange(ShortestSide, 41).Draw(t, "height"))
		part, whole := image.Rectangle{corner, corner.Add(size)}, image.Rect(0, 0, 50, 50)
		colourAt := func(x int) color.RGBA {
			if x < corner.X+size.X/2 {
				return left
			}
			return right
		}
		var pictures []interface {
			SubImage(image.Rectangle) image.Image
		}
		rgba, nrgba, paletted := image.NewRGBA(whole), image.NewNRGBA64(whole), image.NewPaletted(whole, palette.WebSafe)
		ratio := image.YCbCrSubsampleRatio(rapid.IntRange(0, 5).Draw(t, "subsampling"))
		ycbcr := image.NewYCbCr(whole, ratio)
		for i := range 50 * 50 {
			x, y, c := i%50, i/50, colourAt(i%50)
			for _, picture := range []draw.Image{rgba, nrgba, paletted} {
				picture.Set(x, y, c)
			}
			ycbcr.Y[ycbcr.YOffset(x, y)], ycbcr.Cb[ycbcr.COffset(x, y)], ycbcr.Cr[ycbcr.COffset(x, y)] = color.RGBToYCbCr(c.R, c.G, c.B)
		}
		for _, picture := range append(pictures, rgba, nrgba, paletted, ycbcr) {
			f, err := NewFrame(picture.SubImage(part))
			require.NoError(t, err)
			require.NoError(t, f.Check())
			require.Equal(t, size, f.Rect.Max)
			for _, at := range []image.Point{{0, 0}, {0, size.Y - 1}, size.Sub(image.Pt(1, 1))} {
				want, got := color.YCbCrModel.Convert(colourAt(corner.X+at.X)).(color.YCbCr), f.YCbCrAt(at.X, at.Y)
				require.InDeltaSlice(t, []byte{want.Y, want.Cb, want.Cr}, []byte{got.Y, got.Cb, got.Cr}, 1, "%T at %v", picture, at)
			}
		}
	})
}

func TestWhatCannotBeAFrameIsAnError(t *testing.T) {
	for _, picture := range []image.Image{nil, (*image.RGBA)(nil), &image.RGBA{Stride: 128, Rect: image.Rect(0, 0, 32, 32)}, &image.RGBA{}, image.NewGray(image.Rect(0, 0, 15, 99)), image.Black} {
		_, err := NewFrame(picture)
		require.Error(t, err)
	}
	borrowed := &Frame{YCbCr: *image.NewYCbCr(image.Rect(0, 0, 32, 32), image.YCbCrSubsampleRatio444)}
	for _, f := range []*Frame{nil, {}, borrowed} {
		require.Error(t, f.Check())
	}
}
