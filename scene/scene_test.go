package scene

import (
	"encoding/json"
	"image"
	"image/color"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestProjectUndoesBearing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		draw := func(name string, low, high float64) float64 { return rapid.Float64Range(low, high).Draw(t, name) }
		lens := NewLens(Degrees(draw("across", 10, 120)), draw("aspect", 1, 2))
		head := Pose{Degrees(draw("pan", -130, 130)), Degrees(draw("tilt", -80, 80))}
		p := Point{draw("x", 0, 1), draw("y", 0, 1)}
		back := lens.Project(head, lens.Bearing(head, p))
		require.InDelta(t, p.X, back.X, 1e-9)
		require.InDelta(t, p.Y, back.Y, 1e-9)
	})
}

func TestBearingsGrowRightAndUp(t *testing.T) {
	lens := NewLens(90, 1)
	require.InDelta(t, 55, float64(lens.Bearing(Pose{Pan: 10}, Point{1, 0.5}).Pan), 1e-9)
	require.InDelta(t, 65, float64(lens.Bearing(Pose{Tilt: 20}, Point{0.5, 0}).Tilt), 1e-9)
}

func TestOverlap(t *testing.T) {
	require.InDelta(t, 1.0/3, Box{0, 0, 0.2, 0.2}.Overlap(Box{0.1, 0, 0.2, 0.2}), 1e-9)
	require.Zero(t, Box{0, 0, 0.2, 0.2}.Overlap(Box{0.5, 0.5, 0.2, 0.2}))
	require.Zero(t, Box{}.Overlap(Box{}))
}

func TestBoxJSON(t *testing.T) {
	text, err := json.Marshal(Box{0.123456, 0.2, 0.3, 0.4})
	require.NoError(t, err)
	require.Equal(t, "[0.1235,0.2,0.3,0.4]", string(text))
	for _, bad := range []string{"[1,2,3]", "[1,2,3,4,5]", "[1,2,null,4]", `"1,2,3,4"`, `{"x":1}`} {
		require.ErrorContains(t, json.Unmarshal([]byte(bad), &Box{}), "four numbers", bad)
	}
}

func TestCropKeepsEachPixelWhereItSaysItIs(t *testing.T) {
	picture := image.NewRGBA(image.Rect(0, 0, 38, 22))
	for i := range picture.Pix {
		picture.Pix[i] = byte(i * 37)
	}
	var whole, crop Frame
	require.NoError(t, whole.Set(picture))
	rapid.Check(t, func(t *rapid.T) {
		unit := rapid.Float64Range(0.05, 0.95)
		covers := crop.Crop(&whole, Around(Point{unit.Draw(t, "x"), unit.Draw(t, "y")}, unit.Draw(t, "w"), unit.Draw(t, "h")))
		left, top := int(covers.X*38+0.5), int(covers.Y*22+0.5)
		for i := range crop.Y {
			x, y := i%crop.Width(), i/crop.Width()
			require.Equal(t, whole.YCbCrAt(left+x, top+y), crop.YCbCrAt(x, y))
		}
	})
}

func TestPaintBlends(t *testing.T) {
	var f Frame
	f.Resize(2, 2)
	f.Paint(0, 0, color.RGBA{0, 0, 200, 255})
	f.Paint(0, 0, color.RGBA{100, 0, 0, 128})
	f.Paint(-1, 5, color.RGBA{A: 255})
	r, g, b, _ := f.At(0, 0).RGBA()
	require.InDeltaSlice(t, []uint32{100, 0, 100}, []uint32{r >> 8, g >> 8, b >> 8}, 3)
}

func TestHalving(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var from, half Frame
		from.Resize(rapid.IntRange(4, 50).Draw(t, "width"), rapid.IntRange(4, 11).Draw(t, "height"))
		copy(from.Y, rapid.SliceOfN(rapid.Byte(), len(from.Y), len(from.Y)).Draw(t, "pixels"))
		half.Halve(&from)
		for i, v := range half.Y {
			p := from.Y[i/half.Width()*2*from.Width()+i%half.Width()*2:]
			require.EqualValues(t, (int(p[0])+int(p[1])+int(p[from.Width()])+int(p[from.Width()+1])+2)/4, v)
		}
	})
}
