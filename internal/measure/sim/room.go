// Package sim is a simulated room, with a camera and a pan/tilt head in the middle of it.
package sim

import (
	"bytes"
	"image"
	"math"
	"math/rand/v2"
	"time"

	"git.sr.ht/~sbinet/gg"

	"wwn/scene"
)

// Room is a painted wall all round the head, and the things that move in front of it.
type Room struct {
	Things []*Thing // Later things are drawn in front of earlier ones.
	wall   wall
}

// Thing is a flat picture that moves about the room.
type Thing struct {
	Label string
	// Path says where the thing is at any time.
	Path   func(time.Duration) Placing
	lookAt func(time.Duration) look
}

// look is a thing's picture at one time.
type look struct {
	picture *image.RGBA
	outline []scene.Point // The outline's coordinates run from -0.5 to 0.5 across the picture.
}

func newLook(paint func(*gg.Context), rng *rand.Rand) look {
	picture := paintThing(paint, rng)
	return look{picture, outlineOf(picture)}
}

// at returns the look itself, for a thing that never changes.
func (l look) at(time.Duration) look { return l }

// Placing is where a thing is, and how it looks from the head.
type Placing struct {
	Bearing scene.Pose
	Size    scene.Degrees // Size is the angle across the thing's picture. A size of 0 takes it out of the room.
	Roll    scene.Degrees
	// Nearness is the camera's distance from the head's axes, over the thing's. A near thing
	// moves in the picture by more than the head turns.
	Nearness float64
	Held     bool // A held thing turns with the head, and its Bearing is from where the head points.
}

// UsualSeed is the seed of the room that the program simulates.
const UsualSeed = 1

// Blank paints the wall plain grey.
func (r *Room) Blank() {
	plain := &panorama{}
	plain.Resize(16, 16)
	for _, plane := range [...][]byte{plain.Y, plain.Cb, plain.Cr} {
		copy(plane, bytes.Repeat([]byte{128}, len(plane)))
	}
	r.wall = plain
}

// NewRoom returns the room that a seed stands for.
func NewRoom(seed uint64) *Room {
	rng := rand.New(rand.NewPCG(seed, 0))
	room := &Room{wall: paintWall(rng)}
	for _, kind := range thingKinds {
		thing := &Thing{Label: kind.label, lookAt: newLook(kind.paint, rng).at}
		thing.Path = wander(kind.home, kind.panRange, rng)
		room.Things = append(room.Things, thing)
	}
	return room
}

// wander returns a smooth path round a home, which never quite repeats.
func wander(home scene.Pose, panRange scene.Degrees, rng *rand.Rand) func(time.Duration) Placing {
	pan := randomSine(rng, 9)
	tilt := randomSine(rng, 6.5)
	size := randomSine(rng, 11)
	roll := randomSine(rng, 5)
	return func(t time.Duration) Placing {
		offset := scene.Pose{Pan: panRange * pan(t), Tilt: 2.5 * tilt(t)}
		return Placing{Bearing: home.Plus(1, offset), Size: 10 + 1.2*size(t), Roll: 8 * roll(t)}
	}
}

// randomSine returns a sine wave of one degree, with a random phase and a period within 15% of the given seconds.
func randomSine(rng *rand.Rand, seconds float64) func(time.Duration) scene.Degrees {
	period := seconds * (0.85 + 0.3*rng.Float64())
	radiansPerSecond := 2 * math.Pi / period
	phase := 2 * math.Pi * rng.Float64()
	return func(t time.Duration) scene.Degrees {
		return scene.Degrees(math.Sin(radiansPerSecond*t.Seconds() + phase))
	}
}

// outlineOf returns the ends of each row of a picture's opaque part.
func outlineOf(picture *image.RGBA) (outline []scene.Point) {
	side := picture.Rect.Dx()
	opaque := func(x, y int) bool { return x >= 0 && x < side && picture.RGBAAt(x, y).A > 127 }
	fromCentre := func(pixel int) float64 { return (float64(pixel)+0.5)/float64(side) - 0.5 }
	for y := range side {
		for x := range side {
			if opaque(x, y) && (!opaque(x-1, y) || !opaque(x+1, y)) {
				outline = append(outline, scene.Point{X: fromCentre(x), Y: fromCentre(y)})
			}
		}
	}
	return outline
}

// Thing returns the thing with the given label, or nil.
func (r *Room) Thing(label string) *Thing {
	for _, thing := range r.Things {
		if thing.Label == label {
			return thing
		}
	}
	return nil
}
