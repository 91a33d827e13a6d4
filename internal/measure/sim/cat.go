package sim

import (
	"math"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"git.sr.ht/~sbinet/gg"

	"wwn/scene"
)

// catRound is how long the cat takes to cross the room and come back.
const catRound = 20 * time.Second

// AddCat puts a cat on the floor. It walks to and fro, and at each end sits up and turns round.
func (r *Room) AddCat() {
	// A frame is drawn and then measured, so the last look is worth keeping.
	type timedLook struct {
		at time.Duration
		look
	}
	var last atomic.Pointer[timedLook]
	cat := &Thing{Label: "cat"}
	cat.Path = func(at time.Duration) Placing {
		return Placing{Bearing: scene.Pose{Pan: scene.Degrees(2 + 17*math.Sin(catPhase(at))), Tilt: -17}, Size: 15}
	}
	cat.lookAt = func(at time.Duration) look {
		kept := last.Load()
		if kept == nil || kept.at != at {
			paint := func(pen *gg.Context) { paintCat(pen, catPhase(at)) }
			kept = &timedLook{at, newLook(paint, rand.New(rand.NewPCG(0, 3)))}
			last.Store(kept)
		}
		return kept.look
	}
	r.Things = append(r.Things, cat)
}

// catPhase returns how far the cat is through its round, in radians. It starts in the middle of the room, walking right.
func catPhase(at time.Duration) float64 { return 2 * math.Pi * at.Seconds() / catRound.Seconds() }

// paintCat paints the cat at a phase of its round.
func paintCat(pen *gg.Context, phase float64) {
	const coat, stripe, paw = "#5c5f66", "#25262b", "#f8f0e3"
	pace := math.Cos(phase)
	stride := 22 * math.Sin(phase)
	rearing := math.Pow(1-math.Abs(pace), 2)
	// facing is 1 to the right and -1 to the left. It passes through 0 as the cat turns towards the camera.
	facing := math.Tanh(5 * pace)

	line := func(colour string, width float64, xy ...float64) {
		pen.MoveTo(facing*xy[0], xy[1])
		pen.QuadraticTo(facing*xy[2], xy[3], facing*xy[4], xy[5])
		pen.SetHexColor(colour)
		pen.SetLineWidth(width)
		pen.Stroke()
	}
	const hipX, hipY, floor = -18, 10, 34
	sin, cos := math.Sincos(-1.1 * rearing)
	shoulderX, shoulderY := hipX+34*cos, hipY+34*sin
	wag := math.Sin(9 * phase)
	line(stripe, 8, hipX, hipY, -42, hipY, -36+6*wag, -14+10*wag+30*rearing)
	for leg := range 4 {
		x, y := float64(hipX), float64(hipY)
		if leg >= 2 {
			x, y = shoulderX, shoulderY
		}
		swing := 11 * (1 - rearing) * math.Sin(stride+math.Pi*float64(leg%2)+float64(leg/2))
		footY := min(y+26, floor)
		line(coat, 9, x, y, x+swing/2-4, (y+footY)/2, x+swing, footY)
		oval(pen, paw, facing*(x+swing+1), footY, 4.5, 3)
	}
	line(coat, 28, hipX, hipY, (hipX+shoulderX)/2, (hipY+shoulderY)/2-3*wag, shoulderX, shoulderY)
	for along := 0.0; along < 1; along += 0.25 {
		oval(pen, stripe, facing*(hipX+along*34*cos), hipY+along*34*sin-4, 2, 7)
	}
	pen.Translate(facing*(shoulderX+13*cos), shoulderY-11+2*math.Sin(stride))
	oval(pen, coat, 0, 0, 12, 10)
	oval(pen, paw, 2*facing, 5, 6, 4)
	for _, side := range []float64{-1, 1} {
		polygon(pen, stripe, side*11, -3, side*10, -18, side*2, -9)
		oval(pen, "#c0eb75", 2*facing+side*5, -2, 2.4, 2.4)
	}
}
