package paper

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"math/rand/v2"

	"git.sr.ht/~sbinet/gg"
)

// wheelColour returns a colour from the colour wheel. The hue is in turns, so that 0 and 1 are both red.
func wheelColour(hue, saturation, lightness float64) color.Color {
	channel := func(peakHue float64) uint8 {
		level := lightness + saturation*math.Cos(2*math.Pi*(hue-peakHue))
		return uint8(255 * min(max(level, 0), 1))
	}
	return color.RGBA{channel(0), channel(1.0 / 3), channel(2.0 / 3), 255}
}

// The generated objects come in these numbers.
const (
	generatedCount = 10
	generatedViews = 10 // Each object has this many views.
)

// GeneratedObjects returns ten spotted shapes, each in ten views that turn a little.
// They are nearly as dull as the backgrounds, or colour alone would give them away and leave expectation nothing to add.
func GeneratedObjects(seed uint64) (objects []Object) {
	for i := range generatedCount {
		object := Object{Label: fmt.Sprint("shape ", i+1)}
		for view := range generatedViews {
			object.Pictures = append(object.Pictures, paintObject(seed, i, view))
		}
		objects = append(objects, object)
	}
	return objects
}

// paintObject returns one view of a generated object, which is a polygon with dark and light spots.
func paintObject(seed uint64, object, view int) *image.RGBA {
	const side, degreesPerView = 128, 2
	rng := rand.New(rand.NewPCG(seed, uint64(object))) // Every view starts from the same seed, so it has the same shape.
	hue := float64(object) / generatedCount
	corners := 4 + object%5

	picture := image.NewRGBA(image.Rect(0, 0, side, side))
	pen := gg.NewContextForRGBA(picture)
	pen.Translate(side/2, side/2)
	pen.Rotate(gg.Radians(degreesPerView * float64(view-generatedViews/2)))
	pen.DrawRegularPolygon(corners, 0, 0, side/2, 2*math.Pi*rng.Float64())
	pen.ClipPreserve()
	pen.SetColor(wheelColour(hue, 0.13, 0.5))
	pen.Fill()
	for spot := range 9 {
		x, y := side*(rng.Float64()-0.5), side*(rng.Float64()-0.5)
		radiusX, radiusY := 6+22*rng.Float64(), 6+22*rng.Float64()
		spotHue := hue + 0.3*rng.Float64()
		lightness := 0.27 + 0.46*float64(spot%2)
		pen.DrawEllipse(x, y, radiusX, radiusY)
		pen.SetColor(wheelColour(spotHue, 0.1, lightness))
		pen.Fill()
	}
	return picture
}

// GeneratedBackgrounds returns pictures of dull shapes of all sizes that overlap, as a photograph's do.
func GeneratedBackgrounds(seed uint64) (backgrounds Pictures) {
	rng := rand.New(rand.NewPCG(seed, math.MaxUint64))
	for range 24 {
		backgrounds = append(backgrounds, paintBackground(rng))
	}
	return backgrounds
}

// paintBackground returns a picture of ever smaller polygons in neighbouring hues.
func paintBackground(rng *rand.Rand) *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, storedSide, storedSide))
	pen := gg.NewContextForRGBA(picture)
	baseHue := rng.Float64()
	pen.SetColor(wheelColour(baseHue, 0.1, 0.5))
	pen.Clear()
	for shape := range 300 {
		radius := storedSide / math.Sqrt(float64(3*shape+4))
		corners := 3 + rng.IntN(6)
		x, y := storedSide*rng.Float64(), storedSide*rng.Float64()
		rotation := 2 * math.Pi * rng.Float64()
		pen.DrawRegularPolygon(corners, x, y, radius, rotation)

		hue := baseHue + 0.4*rng.Float64()
		saturation := 0.15 * rng.Float64()
		lightness := 0.2 + 0.6*rng.Float64()
		pen.SetColor(wheelColour(hue, saturation, lightness))
		pen.Fill()
	}
	return picture
}
