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
	wallPan  = 125 // The wall reaches this far to each side.
	wallTilt = 60  // The wall reaches this far up and down.
	floorAt  = 22  // The floor begins this far below the horizon.
)

// pixelsPerDegree is the wall's resolution. More pixels are sharper, and slower to paint.
const pixelsPerDegree = 8

// decorColours are the muted colours of books and paintings.
var decorColours = []string{"#8c5a4a", "#5f7a8c", "#b59a5b", "#6b8062", "#7d6a86", "#c4b8a5", "#4d5560", "#a86f5c"}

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
	return (float64(bearing.Pan) + wallPan) * pixelsPerDegree, (wallTilt - float64(bearing.Tilt)) * pixelsPerDegree
}

func paintWall(rng *rand.Rand) *panorama {
	picture := image.NewRGBA(image.Rect(0, 0, 2*wallPan*pixelsPerDegree, 2*wallTilt*pixelsPerDegree))
	pen := gg.NewContextForRGBA(picture)
	pen.SetHexColor("#d8d2c4")
	pen.Clear()
	pen.Scale(pixelsPerDegree, pixelsPerDegree)
	pen.Translate(wallPan, wallTilt)
	// The wallpaper has a stripe every 5 degrees.
	for x := -wallPan + 0.0; x < wallPan; x += 5 {
		rectangle(pen, "#d0c9b9", x, -wallTilt, 1.6, wallTilt+floorAt)
	}
	paintFloor(pen, rng)
	furniture := []func(*gg.Context, *rand.Rand){paintShelves, paintPicturesAndSofa, paintWindowAndPlant}
	for i := range 9 {
		pen.Push()
		pen.Translate(27*float64(i-4)+3*rng.Float64(), 0)
		furniture[i%len(furniture)](pen, rng)
		pen.Pop()
	}
	painted := &panorama{}
	_ = painted.Set(picture) // The wall has a fixed size, which is inside the limits of a frame.
	return painted
}

func randomColour(rng *rand.Rand, colours ...string) string { return colours[rng.IntN(len(colours))] }

func paintFloor(pen *gg.Context, rng *rand.Rand) {
	rectangle(pen, "#5d4430", -wallPan, floorAt, 2*wallPan, wallTilt)
	// The rows of floorboards grow taller as they come nearer.
	height := 1.5
	for y := float64(floorAt); y < wallTilt; {
		for x := -wallPan - 20*rng.Float64(); x < wallPan; x += 20 {
			rectangle(pen, randomColour(rng, "#a07a55", "#96704d", "#aa845e"), x, y, 19.8, height-0.15)
		}
		y += height
		height *= 1.25
	}
	rectangle(pen, "#efeae0", -wallPan, floorAt-1.6, 2*wallPan, 1.6)
}

// paintShelves paints a bookcase, with a row of books of random sizes on each shelf.
func paintShelves(pen *gg.Context, rng *rand.Rand) {
	rectangle(pen, "#7a5c41", -9, -17, 18, floorAt+18)
	for y := -16.0; y < floorAt-4; y += 7.7 {
		rectangle(pen, "#4a3727", -8.2, y, 16.4, 6.8)
		for x := -8.0; x < 4+3*rng.Float64(); {
			width := 0.8 + 0.7*rng.Float64()
			height := 4 + 2.2*rng.Float64()
			rectangle(pen, randomColour(rng, decorColours...), x, y+6.8-height, width, height)
			rectangle(pen, "#e6dcc5", x+0.15, y+7.6-height, width-0.3, 0.3)
			x += width + 0.1
		}
	}
}

func paintPicturesAndSofa(pen *gg.Context, rng *rand.Rand) {
	paintFramedPicture(pen, rng, -11, -19, 13, 10)
	paintFramedPicture(pen, rng, 4, -16, 7, 9)
	paintSofa(pen)
}

// paintFramedPicture paints four random triangles in a frame.
func paintFramedPicture(pen *gg.Context, rng *rand.Rand, x, y, width, height float64) {
	rectangle(pen, "#4d4338", x, y, width, height)
	rectangle(pen, "#f1ede4", x+0.5, y+0.5, width-1, height-1)
	for range 4 {
		for range 3 {
			cornerX := x + 1 + (width-2)*rng.Float64()
			cornerY := y + 1 + (height-2)*rng.Float64()
			pen.LineTo(cornerX, cornerY)
		}
		fill(pen, randomColour(rng, decorColours...))
	}
}

func paintSofa(pen *gg.Context) {
	rectangle(pen, "#5f7080", -11, 8, 22, 10)
	for _, x := range []float64{-9.8, 0.2} {
		rectangle(pen, "#70828f", x, 9, 9.6, 6)
		rectangle(pen, "#8293a0", x, 15.3, 9.6, 3)
	}
	rectangle(pen, "#566675", -12, 18, 24, 5)
}

func paintWindowAndPlant(pen *gg.Context, rng *rand.Rand) {
	paintWindow(pen, rng)
	paintPlant(pen, rng)
}

// paintWindow paints a window that looks out on clouds and hills.
func paintWindow(pen *gg.Context, rng *rand.Rand) {
	rectangle(pen, "#f4f1ea", -9, -20, 18, 22)
	rectangle(pen, "#b9d6e8", -8, -19, 16, 20)
	for range 3 {
		oval(pen, "#eef5f9", 8*rng.Float64()-4, -16+8*rng.Float64(), 3, 1)
	}
	polygon(pen, "#8fae86", -8, 1, -8, -4, -2, -7, 3, -3, 8, -5, 8, 1)
	rectangle(pen, "#f4f1ea", -0.35, -19, 0.7, 20)
	rectangle(pen, "#f4f1ea", -8, -9.5, 16, 0.7)
}

func paintPlant(pen *gg.Context, rng *rand.Rand) {
	for range 14 {
		pen.Push()
		pen.RotateAbout(1.8*(rng.Float64()-0.5), 3, 18)
		oval(pen, randomColour(rng, "#4f7a4a", "#5f8c55", "#42693f"), 3, 12+2*rng.Float64(), 0.8, 5)
		pen.Pop()
	}
	polygon(pen, "#a5674a", 0, 17.5, 6, 17.5, 5, 23.5, 1, 23.5)
}
