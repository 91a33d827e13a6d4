package paper

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"math/rand/v2"

	"git.sr.ht/~sbinet/gg"
)

// hue returns a colour from round the wheel, which a whole turn brings back to red.
func hue(turn, strength, light float64) color.Color {
	channel := func(shift float64) uint8 {
		return uint8(255 * min(max(light+strength*math.Cos(2*math.Pi*(turn-shift)), 0), 1))
	}
	return color.RGBA{channel(0), channel(1.0 / 3), channel(2.0 / 3), 255}
}

// GeneratedObjects returns ten spotted shapes, each in ten views that turn a little.
// They are nearly as dull as the backgrounds, or colour alone would give them away and leave expectation nothing to add.
func GeneratedObjects(seed uint64) (objects []Object) {
	const count, views, side = 10, 10, 128
	for i := range count {
		object := Object{Label: fmt.Sprint("shape ", i+1)}
		for view := range views {
			dice := rand.New(rand.NewPCG(seed, uint64(i))) // the same shape for every view
			picture := image.NewRGBA(image.Rect(0, 0, side, side))
			pen := gg.NewContextForRGBA(picture)
			pen.Translate(side/2, side/2)
			pen.Rotate(gg.Radians(2 * float64(view-views/2)))
			pen.DrawRegularPolygon(4+i%5, 0, 0, side/2, 2*math.Pi*dice.Float64())
			pen.ClipPreserve()
			pen.SetColor(hue(float64(i)/count, 0.13, 0.5))
			pen.Fill()
			for spot := range 9 {
				pen.DrawEllipse(side*(dice.Float64()-0.5), side*(dice.Float64()-0.5), 6+22*dice.Float64(), 6+22*dice.Float64())
				pen.SetColor(hue(float64(i)/count+0.3*dice.Float64(), 0.1, 0.27+0.46*float64(spot%2)))
				pen.Fill()
			}
			object.Pictures = append(object.Pictures, picture)
		}
		objects = append(objects, object)
	}
	return objects
}

// GeneratedBackgrounds returns pictures of dull shapes of all sizes that overlap, as a photograph's do.
func GeneratedBackgrounds(seed uint64) (backgrounds Pictures) {
	dice := rand.New(rand.NewPCG(seed, math.MaxUint64))
	for range 24 {
		picture := image.NewRGBA(image.Rect(0, 0, kept, kept))
		pen, tint := gg.NewContextForRGBA(picture), dice.Float64()
		pen.SetColor(hue(tint, 0.1, 0.5))
		pen.Clear()
		for shape := range 300 {
			size := kept / math.Sqrt(float64(3*shape+4))
			pen.DrawRegularPolygon(3+dice.IntN(6), kept*dice.Float64(), kept*dice.Float64(), size, 2*math.Pi*dice.Float64())
			pen.SetColor(hue(tint+0.4*dice.Float64(), 0.15*dice.Float64(), 0.2+0.6*dice.Float64()))
			pen.Fill()
		}
		backgrounds = append(backgrounds, picture)
	}
	return backgrounds
}
