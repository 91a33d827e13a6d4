// Package films makes short videos from a seed, with the true box and mask of one thing in each: its star.
//
// Everything in them is random shapes and textures, so nothing that is fitted on them can know a real thing.
// They have what makes real video hard: limbs, turns, look-alikes, things in the way, and a shaky camera in changing light.
package films

import (
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"wwn/scene"
)

// Width and Height are those of every film, in pixels.
const (
	Width  = 192
	Height = 144
)

// FirstUnfitted is the lowest seed that is kept for tests. Nothing may be fitted on it, or on a higher one.
const FirstUnfitted = 1 << 32

// Film is one video. It is not safe for concurrent use.
type Film struct {
	Frames int           // Frames is how many it has.
	Period time.Duration // Period is the time between them.

	wall   *texture
	star   *actor
	extras []*actor
	posts  []part
	board  *board
	goneAt float64 // From then on, the star is not drawn.
	camera *camera

	canvas   canvas
	exposure [Width * Height]colour
}

// Truth is where the star is in a frame.
type Truth struct {
	// Box is round all of the star that is inside the frame, hidden or not.
	Box scene.Box
	// Visible is the share of the star that shows.
	Visible float64
	// Mask has, for each pixel, the share of it that shows the star. It is valid until the film's next frame.
	Mask []float32
}

// New returns the film that a seed stands for.
func New(seed uint64) *Film {
	d := dice{rand.New(rand.NewPCG(seed, 0))}
	colours := d.palette(2 + d.IntN(7))
	return d.film(d.creature(d.build(), d.coat(colours)), colours)
}

// Elsewhere returns another film with the same star.
func (f *Film) Elsewhere(seed uint64) *Film {
	d := dice{rand.New(rand.NewPCG(seed, 1))}
	other := d.film(f.star.creature, d.palette(2+d.IntN(7)))
	other.star.roll, other.star.radius = f.star.roll, f.star.radius*math.Exp(d.normal(d.oneOf(0.2, 0.2, 0.6)))
	if f.star.build != Patch && d.chance(0.2) { // It has been put down anyhow.
		other.star.roll = d.angle()
	}
	if d.chance(0.3) { // The room has another lamp.
		other.camera.gains = other.camera.gains.dyed(d.lightChange())
	}
	other.extras = slices.DeleteFunc(other.extras, func(a *actor) bool { return a.creature == f.star.creature })
	if d.chance(0.8) { // It is most often the same camera.
		other.camera.isGrey = f.camera.isGrey
	}
	return other
}

// SameShape returns another film whose star has the same shape and markings, in other colours.
func (f *Film) SameShape(seed uint64) *Film {
	other, d := f.Elsewhere(seed), dice{rand.New(rand.NewPCG(seed, 2))}
	hue, strength := d.angle(), d.between(0.2, 0.6)
	channel := func(third float64) float32 { return float32(math.Exp(strength * math.Cos(hue+third*2*math.Pi/3))) }
	other.star.dye = colour{channel(0), channel(1), channel(2)}
	return other
}

// SameColours returns another film whose star is another creature, with the same colours.
func (f *Film) SameColours(seed uint64) *Film {
	d := dice{rand.New(rand.NewPCG(seed, 3))}
	return d.film(d.creature(d.build(), f.star.coat), d.palette(2+d.IntN(7)))
}

// Build returns the kind of body that the star has.
func (f *Film) Build() Build { return f.star.build }

// IsGrey reports whether the film has no colour.
func (f *Film) IsGrey() bool { return f.camera.isGrey }

// HasTwin reports whether something else in the film looks just like the star.
func (f *Film) HasTwin() bool {
	return slices.ContainsFunc(f.extras, func(a *actor) bool { return a.creature == f.star.creature })
}

func (d dice) build() Build {
	builds := [...]Build{Rigid, Rigid, Rigid, Limbed, Limbed, Limbed, Limbed, Soft, Soft, Face, Face, Face, Patch}
	return builds[d.IntN(len(builds))]
}

// coat returns the colours of a creature, which often shares some with the wall.
func (d dice) coat(wall []colour) []colour {
	coat := d.palette(2 + d.IntN(3))
	for _, c := range wall[:int(d.oneOf(0, 0, 0, 1, 2))] {
		coat = append(coat, c.times(float32(math.Exp(d.normal(0.3)))))
	}
	return coat
}

func (d dice) film(star *creature, colours []colour) *Film {
	f := &Film{Frames: 50 + d.IntN(70), Period: time.Second / time.Duration(d.oneOf(30, 30, 30, 15))}
	seconds := float64(f.Frames) * f.Period.Seconds()
	f.wall = d.deadLeaves(256, colours, int(d.ratioBetween(30, 2000)), d.between(1.5, 5))
	f.star = d.actor(star, d.between(-20, 20), d.between(-15, 15))
	f.camera = d.camera(seconds)
	f.goneAt = d.between(0.1, 8) * seconds
	for range d.IntN(5) {
		c := star
		if d.chance(0.92) {
			c = d.creature(d.build(), d.coat(colours))
		}
		extra := d.actor(c, d.between(-80, 80), d.between(-50, 50))
		extra.radius = min(extra.radius, 1.2*f.star.radius)
		extra.isFront = d.chance(0.3) && c.inner == nil
		f.extras = append(f.extras, extra)
	}
	if star.inner == nil && d.chance(0.35) {
		f.extras = append(f.extras, d.companion(d.creature(Limbed, d.coat(colours)), f.star))
	}
	paint := shape{skin: d.deadLeaves(64, d.coat(colours), int(d.ratioBetween(3, 200)), 2), isSquare: true}
	for range int(d.oneOf(0, 0, 0, 0, 1, 2, 7)) {
		place := identity.moved(d.between(-110, 110), 0).turned(d.normal(0.15))
		f.posts = append(f.posts, part{shape: paint, place: place.scaled(d.oneOf(0.6, 1, 2, 5, 9), Height)})
	}
	if d.chance(0.3) {
		paint.isSquare = d.chance(0.6)
		f.board = &board{paint, d.angle(), d.between(0.3, 1.4), d.between(1, 2.2), d.between(-1.6, 0.5), d.between(0.4, 1.6)}
	}
	return f
}

// board is something that comes in from one side of the star and hides part of it, as a hand or a book does.
// Its lengths are in the star's radii.
type board struct {
	shape
	side, halfWidth, halfLength, nearest, speed float64
}

func (b *board) part(star transform, seconds float64) part {
	const farthest = 2.2
	closing := min(1.4*math.Pow(math.Sin(b.speed*seconds), 2), 1)
	gap := farthest + (b.nearest-farthest)*closing
	return part{shape: b.shape, place: star.turned(b.side).moved(gap+b.halfWidth+0.4, 0).scaled(b.halfWidth, b.halfLength)}
}

// Shoot draws one of the film's frames.
func (f *Film) Shoot(frame *scene.Frame, number int) Truth {
	frame.Number, frame.Taken = int64(number), time.Duration(number)*f.Period
	seconds := frame.Taken.Seconds()
	if f.camera.shutter > 0 {
		f.draw(seconds - f.camera.shutter/3)
		f.exposure = f.canvas.pixels
		f.draw(seconds + f.camera.shutter/3)
		f.expose(1.0 / 2)
	}
	truth := f.draw(seconds)
	if f.camera.shutter > 0 {
		f.expose(1.0 / 3)
	} else {
		f.exposure = f.canvas.pixels
	}
	const prime = 7919
	f.camera.develop(frame, &f.exposure, seconds, number*prime)
	return truth
}

// expose mixes a share of the canvas into the exposure.
func (f *Film) expose(share float32) {
	for i, pixel := range &f.canvas.pixels {
		f.exposure[i] = f.exposure[i].towards(pixel, share)
	}
}

// draw paints one instant, from back to front.
func (f *Film) draw(seconds float64) Truth {
	c, view := &f.canvas, f.camera.view(f.star, seconds, 1)
	toWall := view.inverse()
	for y := range Height {
		for x := range Width {
			u, v := toWall.apply(float64(x), float64(y))
			c.pixels[y*Width+x] = f.wall.at(float32(u), float32(v))
		}
	}
	clear(c.mask[:])
	f.drawExtras(view, seconds, false)
	var whole scene.Box
	if seconds < f.goneAt {
		whole = f.star.draw(c, view, seconds, true).box()
	}
	unhidden := c.maskArea()
	f.drawExtras(view, seconds, true)
	plain := lighting{gain: 1, grain: 16, dye: undyed}
	if f.board != nil {
		c.draw(f.board.part(f.star.frame(view, seconds), seconds), plain, false)
	}
	near := f.camera.view(f.star, seconds, 1.3)
	for _, post := range f.posts {
		post.place.tx, post.place.ty = near.apply(post.place.tx, post.place.ty)
		c.draw(post, plain, false)
	}
	truth := Truth{Box: whole.Intersect(scene.Whole), Mask: c.mask[:]}
	if unhidden > 0 {
		truth.Visible = c.maskArea() / unhidden * truth.Box.Area() / whole.Area()
	}
	return truth
}

func (f *Film) drawExtras(view transform, seconds float64, inFront bool) {
	for _, extra := range f.extras {
		if extra.isFront == inFront {
			extra.draw(&f.canvas, view, seconds, false)
		}
	}
}

func (c *canvas) maskArea() float64 {
	var sum float32
	for _, share := range &c.mask {
		sum += share
	}
	return float64(sum)
}
