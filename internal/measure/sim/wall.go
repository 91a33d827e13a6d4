package sim

import (
	"image"
	"math/rand/v2"
	"time"

	"git.sr.ht/~sbinet/gg"

	"wwn/scene"
)

// The wall is painted in degrees of pan and tilt.
const (
	wallPan    = 125 // to each side
	wallTilt   = 60
	wallPixels = 8 // in a degree
	floorAt    = 22
)

var decor = []string{"#8c5a4a", "#5f7a8c", "#b59a5b", "#6b8062", "#7d6a86", "#c4b8a5", "#4d5560", "#a86f5c"}

// wall is what is behind the things.
type wall interface {
	// update makes the picture that of the given time.
	update(time.Duration) error
	picture() *scene.Frame
	// pixel returns where a bearing is in the picture, or beyond its edge.
	pixel(bearing scene.Pose) (x, y float64)
}

// panorama is a painted wall.
type panorama struct{ scene.Frame }

func (p *panorama) update(time.Duration) error { return nil }

func (p *panorama) picture() *scene.Frame { return &p.Frame }

func (p *panorama) pixel(bearing scene.Pose) (x, y float64) {
	return (float64(bearing.Pan) + wallPan) * wallPixels, (wallTilt - float64(bearing.Tilt)) * wallPixels
}

func paintWall(dice *rand.Rand) *panorama {
	picture := image.NewRGBA(image.Rect(0, 0, 2*wallPan*wallPixels, 2*wallTilt*wallPixels))
	pen := gg.NewContextForRGBA(picture)
	pen.SetHexColor("#d8d2c4")
	pen.Clear()
	pen.Scale(wallPixels, wallPixels)
	pen.Translate(wallPan, wallTilt)
	for x := -wallPan + 0.0; x < wallPan; x += 5 {
		block(pen, "#d0c9b9", x, -wallTilt, 1.6, wallTilt+floorAt)
	}
	paintFloor(pen, dice)
	furniture := []func(*gg.Context, *rand.Rand){paintShelves, paintPictures, paintWindow}
	for i := range 9 {
		pen.Push()
		pen.Translate(27*float64(i-4)+3*dice.Float64(), 0)
		furniture[i%len(furniture)](pen, dice)
		pen.Pop()
	}
	painted := &panorama{}
	_ = painted.Set(picture) // The wall has a fixed size, which is inside the limits of a frame.
	return painted
}

func anyOf(dice *rand.Rand, colours ...string) string { return colours[dice.IntN(len(colours))] }

func paintFloor(pen *gg.Context, dice *rand.Rand) {
	block(pen, "#5d4430", -wallPan, floorAt, 2*wallPan, wallTilt)
	for y, high := floorAt+0.0, 1.5; y < wallTilt; y, high = y+high, high*1.25 {
		for x := -wallPan - 20*dice.Float64(); x < wallPan; x += 20 {
			block(pen, anyOf(dice, "#a07a55", "#96704d", "#aa845e"), x, y, 19.8, high-0.15)
		}
	}
	block(pen, "#efeae0", -wallPan, floorAt-1.6, 2*wallPan, 1.6)
}

func paintShelves(pen *gg.Context, dice *rand.Rand) {
	block(pen, "#7a5c41", -9, -17, 18, floorAt+18)
	for y := -16.0; y < floorAt-4; y += 7.7 {
		block(pen, "#4a3727", -8.2, y, 16.4, 6.8)
		for x := -8.0; x < 4+3*dice.Float64(); {
			wide, high := 0.8+0.7*dice.Float64(), 4+2.2*dice.Float64()
			block(pen, anyOf(dice, decor...), x, y+6.8-high, wide, high)
			block(pen, "#e6dcc5", x+0.15, y+7.6-high, wide-0.3, 0.3)
			x += wide + 0.1
		}
	}
}

func paintPictures(pen *gg.Context, dice *rand.Rand) {
	for _, at := range [][4]float64{{-11, -19, 13, 10}, {4, -16, 7, 9}} {
		x, y, w, h := at[0], at[1], at[2], at[3]
		block(pen, "#4d4338", x, y, w, h)
		block(pen, "#f1ede4", x+0.5, y+0.5, w-1, h-1)
		for range 4 {
			corner := func() (float64, float64) { return x + 1 + (w-2)*dice.Float64(), y + 1 + (h-2)*dice.Float64() }
			for range 3 {
				pen.LineTo(corner())
			}
			fill(pen, anyOf(dice, decor...))
		}
	}
	block(pen, "#5f7080", -11, 8, 22, 10)
	for _, x := range []float64{-9.8, 0.2} {
		block(pen, "#70828f", x, 9, 9.6, 6)
		block(pen, "#8293a0", x, 15.3, 9.6, 3)
	}
	block(pen, "#566675", -12, 18, 24, 5)
}

func paintWindow(pen *gg.Context, dice *rand.Rand) {
	block(pen, "#f4f1ea", -9, -20, 18, 22)
	block(pen, "#b9d6e8", -8, -19, 16, 20)
	for range 3 {
		oval(pen, "#eef5f9", 8*dice.Float64()-4, -16+8*dice.Float64(), 3, 1)
	}
	polygon(pen, "#8fae86", -8, 1, -8, -4, -2, -7, 3, -3, 8, -5, 8, 1)
	block(pen, "#f4f1ea", -0.35, -19, 0.7, 20)
	block(pen, "#f4f1ea", -8, -9.5, 16, 0.7)
	for range 14 {
		pen.Push()
		pen.RotateAbout(1.8*(dice.Float64()-0.5), 3, 18)
		oval(pen, anyOf(dice, "#4f7a4a", "#5f8c55", "#42693f"), 3, 12+2*dice.Float64(), 0.8, 5)
		pen.Pop()
	}
	polygon(pen, "#a5674a", 0, 17.5, 6, 17.5, 5, 23.5, 1, 23.5)
}
