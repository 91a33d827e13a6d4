package sim

import (
	"fmt"
	"hash/crc32"
	"image"
	"math"
	"math/rand/v2"
	"slices"

	"git.sr.ht/~sbinet/gg"

	"wwn/scene"
)

// thingPixels is the side in pixels of a thing's picture. Its painter works on a square of 100 units round the origin.
const thingPixels = 128

// thingKinds are the things in a new room. Each wanders up to panRange to either side of its home.
var thingKinds = []struct {
	label    string
	home     scene.Pose
	panRange scene.Degrees
	paint    func(*gg.Context)
}{
	{"ball", scene.Pose{Pan: 15, Tilt: -11}, 6, paintBall},
	{"kite", scene.Pose{Pan: -14, Tilt: 12}, 6, paintKite},
	{"owl", scene.Pose{Pan: -13, Tilt: -11}, 5, paintOwl},
	{"fish", scene.Pose{Pan: 2, Tilt: 1}, 14, paintFish},
}

// paintThing gives a painted shape a grain, and light from the top left.
func paintThing(paint func(*gg.Context), rng *rand.Rand) *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, thingPixels, thingPixels))
	pen := gg.NewContextForRGBA(picture)
	pen.Translate(thingPixels/2, thingPixels/2)
	pen.Scale(thingPixels/100.0, thingPixels/100.0)
	paint(pen)
	for i := 0; i < len(picture.Pix); i += 4 {
		x, y := i/4%thingPixels, i/4/thingPixels
		shade := 0.22 * float64(x+y) / (2 * thingPixels)
		grain := 0.1 * rng.Float64()
		light := 1 - shade - grain
		for c := i; c < i+3; c++ {
			picture.Pix[c] = byte(float64(picture.Pix[c]) * light)
		}
	}
	return picture
}

// polygon fills the shape whose corners are given as x, y, x, y and so on.
func polygon(pen *gg.Context, colour string, xy ...float64) {
	for i := 0; i < len(xy); i += 2 {
		pen.LineTo(xy[i], xy[i+1])
	}
	fill(pen, colour)
}

func oval(pen *gg.Context, colour string, x, y, rx, ry float64) {
	pen.DrawEllipse(x, y, rx, ry)
	fill(pen, colour)
}

func rectangle(pen *gg.Context, colour string, x, y, w, h float64) {
	pen.DrawRectangle(x, y, w, h)
	fill(pen, colour)
}

func fill(pen *gg.Context, colour string) {
	pen.SetHexColor(colour)
	pen.Fill()
}

func paintFish(pen *gg.Context) {
	polygon(pen, "#d9480f", 22, 0, 48, -24, 41, 0, 48, 24)
	polygon(pen, "#d9480f", -18, -20, 0, -37, 16, -16)
	polygon(pen, "#d9480f", -12, 20, 4, 35, 12, 16)
	pen.DrawEllipse(-8, 0, 39, 26)
	pen.ClipPreserve()
	fill(pen, "#ff8a1e")
	for _, x := range []float64{-17, 4, 23} {
		oval(pen, "#2b1a12", x, 0, 6.5, 40)
		oval(pen, "#ffffff", x, 0, 4.5, 40)
	}
	oval(pen, "#ffffff", -33, -6, 5.5, 5.5)
	oval(pen, "#111111", -34, -6, 3, 3)
}

func paintBall(pen *gg.Context) {
	for i, colour := range []string{"#e03131", "#ffffff", "#1c7ed6", "#ffffff", "#fcc419", "#ffffff"} {
		pen.MoveTo(-10, -12)
		pen.DrawArc(0, 0, 43, float64(i)*math.Pi/3, float64(i+1)*math.Pi/3)
		fill(pen, colour)
	}
	oval(pen, "#343a40", -10, -12, 8, 8)
}

func paintKite(pen *gg.Context) {
	polygon(pen, "#9c36b5", 0, -48, 34, -14, 0, -14)
	polygon(pen, "#f783ac", 0, -48, -34, -14, 0, -14)
	polygon(pen, "#f783ac", 0, 46, 34, -14, 0, -14)
	polygon(pen, "#9c36b5", 0, 46, -34, -14, 0, -14)
	rectangle(pen, "#3b1545", -1.2, -46, 2.4, 90)
	rectangle(pen, "#3b1545", -32, -15.2, 64, 2.4)
	oval(pen, "#fff3bf", 0, -14, 9, 9)
	polygon(pen, "#fab005", -13, 34, 13, 48, 13, 34, -13, 48)
}

func paintOwl(pen *gg.Context) {
	oval(pen, "#0b7285", 0, 4, 34, 42)
	oval(pen, "#99e9f2", 0, 22, 20, 21)
	for _, side := range []float64{-1, 1} {
		polygon(pen, "#0b7285", side*31, -46, side*30, -14, side*6, -32)
		oval(pen, "#ffffff", side*14, -14, 12, 12)
		oval(pen, "#111111", side*13, -13, 5.5, 5.5)
		oval(pen, "#f59f00", side*11, 45, 7, 3.5)
		for y := 12.0; y < 36; y += 9 {
			polygon(pen, "#1098ad", side*7-4, y, side*7+4, y, side*7, y+5)
		}
	}
	polygon(pen, "#f59f00", -5, -4, 5, -4, 0, 7)
}

// NewBoard returns a thing with no name and no path yet: a board of random blots, to hold behind others.
func NewBoard(seed uint64) *Thing {
	rng := rand.New(rand.NewPCG(seed, 1))
	colours := slices.Concat(decorColours, []string{"#d8d2c4", "#d8d2c4", "#b9d6e8"})
	paint := func(pen *gg.Context) {
		rectangle(pen, decorColours[0], -50, -50, 100, 100)
		for range 900 {
			colour := randomColour(rng, colours...)
			x, y := uniform(rng, -50, 50), uniform(rng, -50, 50)
			radiusX, radiusY := uniform(rng, 1, 5), uniform(rng, 1, 5)
			oval(pen, colour, x, y, radiusX, radiusY)
		}
	}
	return &Thing{lookAt: look{picture: paintThing(paint, rng)}.at}
}

// uniform returns a random number from low up to high.
func uniform(rng *rand.Rand, low, high float64) float64 { return low + (high-low)*rng.Float64() }

// NewToy returns one of any number of made-up things, with no path yet: a few shapes in colours of its own.
func NewToy(seed uint64) *Thing {
	rng := rand.New(rand.NewPCG(seed, 2))
	paint := func(pen *gg.Context) { paintToy(pen, rng) }
	return &Thing{Label: fmt.Sprint("toy ", seed), lookAt: newLook(paint, rng).at}
}

// paintToy paints an oval body, and marks it with ovals and triangles by turns.
func paintToy(pen *gg.Context, rng *rand.Rand) {
	var colours [3]string
	for i := range colours {
		colours[i] = fmt.Sprintf("#%06x", rng.IntN(1<<24))
	}
	oval(pen, colours[0], 0, 0, uniform(rng, 28, 46), uniform(rng, 28, 46))
	for i := range 9 {
		x, y := uniform(rng, -28, 28), uniform(rng, -28, 28)
		colour := randomColour(rng, colours[1], colours[2], colours[1], colours[2], "#111111", "#ffffff")
		if i%2 == 0 {
			oval(pen, colour, x, y, uniform(rng, 4, 18), uniform(rng, 4, 18))
			continue
		}
		for range 3 {
			pen.LineTo(x+uniform(rng, -20, 20), y+uniform(rng, -20, 20))
		}
		fill(pen, colour)
	}
}

// SetThings makes the given things the only ones in the room, each wandering round a home of its own.
func (r *Room) SetThings(things ...*Thing) {
	r.Things = things
	for i, thing := range things {
		// The first thing takes the last kind's home, which is in the middle of the room.
		kind := thingKinds[(i+len(thingKinds)-1)%len(thingKinds)]
		labelHash := crc32.ChecksumIEEE([]byte(thing.Label))
		rng := rand.New(rand.NewPCG(uint64(i), uint64(labelHash)))
		thing.Path = wander(kind.home, kind.panRange, rng)
	}
}
