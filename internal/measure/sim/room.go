// Package sim is a simulated room, with a camera and a pan/tilt head in the middle of it.
package sim

import (
	"bytes"
	"image"
	"math"
	"math/rand/v2"
	"time"

	"wwn/scene"
)

// Room is a painted wall all round the head, and the things that move in front of it.
type Room struct {
	Things []*Thing // later ones are nearer
	wall   wall
}

// Thing is a flat picture that moves about the room.
type Thing struct {
	Label string
	// Path says where it is at any time.
	Path    func(time.Duration) Placing
	picture *image.RGBA
	outline []scene.Point // in the picture, from -0.5 to 0.5
}

// Placing is where a thing is, and how it looks from the head.
type Placing struct {
	Bearing scene.Pose
	Size    scene.Degrees // of its picture; 0 takes it out of the room
	Roll    scene.Degrees
	// Nearness is the camera's distance from the head's axes, over the thing's. A near thing
	// moves in the picture by more than the head turns.
	Nearness float64
	Held     bool // it turns with the head, and Bearing is from where that points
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
	dice := rand.New(rand.NewPCG(seed, 0))
	room := &Room{wall: paintWall(dice)}
	for _, kind := range thingKinds {
		picture := paintThing(kind.paint, dice)
		room.Things = append(room.Things, &Thing{kind.label, wander(kind.home, kind.reach, dice), picture, outlineOf(picture)})
	}
	return room
}

// wander returns a smooth path round a home, which never quite repeats.
func wander(home scene.Pose, reach scene.Degrees, dice *rand.Rand) func(time.Duration) Placing {
	wave := func(seconds float64) func(time.Duration) scene.Degrees {
		rate, phase := 2*math.Pi/(seconds*(0.85+0.3*dice.Float64())), 2*math.Pi*dice.Float64()
		return func(t time.Duration) scene.Degrees { return scene.Degrees(math.Sin(rate*t.Seconds() + phase)) }
	}
	pan, tilt, size, roll := wave(9), wave(6.5), wave(11), wave(5)
	return func(t time.Duration) Placing {
		return Placing{Bearing: home.Plus(1, scene.Pose{Pan: reach * pan(t), Tilt: 2.5 * tilt(t)}), Size: 10 + 1.2*size(t), Roll: 8 * roll(t)}
	}
}

// outlineOf returns the ends of each row of a picture's opaque part.
func outlineOf(picture *image.RGBA) (outline []scene.Point) {
	side := picture.Rect.Dx()
	opaque := func(x, y int) bool { return x >= 0 && x < side && picture.RGBAAt(x, y).A > 127 }
	for y := range side {
		for x := range side {
			if opaque(x, y) && (!opaque(x-1, y) || !opaque(x+1, y)) {
				outline = append(outline, scene.Point{X: (float64(x)+0.5)/float64(side) - 0.5, Y: (float64(y)+0.5)/float64(side) - 0.5})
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
