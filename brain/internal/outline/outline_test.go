package outline

import (
	"image"
	"image/color"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"wwn/scene"
)

// picture returns a mottled green frame with a mottled red rectangle in a box, under a light that multiplies red and blue.
func picture(t *testing.T, box scene.Box, red, blue float64) *scene.Frame {
	const side = 128
	dice, canvas := rand.New(rand.NewPCG(1, 1)), image.NewRGBA(image.Rect(0, 0, side, side))
	for i := range side * side {
		r, g, b := 70.0, 150.0, 90.0
		if box.Contains(scene.Point{X: (float64(i%side) + 0.5) / side, Y: (float64(i/side) + 0.5) / side}) {
			r, g, b = 190, 70, 60
		}
		shade := 0.8 + 0.2*dice.Float64()
		canvas.SetRGBA(i%side, i/side, color.RGBA{byte(r * shade * red), byte(g * shade), byte(b * shade * blue), 255})
	}
	f, err := scene.NewFrame(canvas)
	require.NoError(t, err)
	return f
}

// read returns the reading of a box in a frame, for an outline that began on that box in the frame before.
func read(before, now *scene.Frame, box scene.Box, match float32) (*Finder, *Reading) {
	finder, o := NewFinder(Innate()), &Outline{}
	finder.Begin(o, before, box)
	agreement := Agreement{Match: match, Usual: 0.8, Cells: []float32{match}, Cols: 1, Width: 1, Height: 1}
	return finder, finder.Read(o, &Sighting{Frame: now, Previous: before, Box: box, ShortTerm: agreement, LongTerm: agreement})
}

var thing = scene.Box{X: 0.35, Y: 0.35, W: 0.3, H: 0.3}

func TestEachSideFollowsTheFigure(t *testing.T) {
	for side, outward := range [4]float32{-1, -1, 1, 1} {
		var sides [4]float32
		sides[side] = 0.25 * outward
		_, reading := read(picture(t, thing, 1, 1), picture(t, Moved(thing, sides, 1), 1, 1), thing, 0.6)
		for other, offset := range reading.Sides {
			if other == side {
				require.Greater(t, offset*outward, float32(0.05), "side %d moves out", side)
			} else {
				require.InDelta(t, 0, offset, 0.05, "side %d stays while %d moves", other, side)
			}
		}
		require.Positive(t, reading.Presence)
	}
}

func TestPresenceFallsWhenTheThingHasGone(t *testing.T) {
	_, there := read(picture(t, thing, 1, 1), picture(t, thing, 1, 1), thing, 0.8)
	_, gone := read(picture(t, thing, 1, 1), picture(t, scene.Box{}, 1, 1), thing, 0.1)
	require.Less(t, gone.Presence, there.Presence-3)
}

func TestTheFigureOutlastsAJumpInWhiteBalance(t *testing.T) {
	finder, reading := read(picture(t, thing, 1, 1), picture(t, thing, 1.3, 0.7), thing, 0.8)
	const middle, corner = Side*Side/2 + Side/2, 0
	for _, probabilities := range []*plane{&finder.figure, &reading.Mask} {
		require.Greater(t, probabilities[middle], float32(0.6))
		require.Less(t, probabilities[corner], float32(0.4))
	}
}

func TestTheReadOutIsSmallAndRefusesOtherWeights(t *testing.T) {
	weights := decodedWeights()
	require.LessOrEqual(t, len(weights), 100_000)
	_, err := NewNetwork(weights[1:])
	require.ErrorContains(t, err, "were given")
}
