package films

import "math"

// Build is the kind of body that a creature has.
type Build int

// Each build stands for a kind of thing that people teach.
const (
	Rigid  Build = iota // Rigid is a toy or a mug, perhaps held by an arm.
	Limbed              // Limbed is an animal or a person, which walks and bends.
	Soft                // Soft is a bag or a bird, whose lobes swell and flap.
	Face                // Face is the front of a head, whose hair and shoulders are outside the box.
	Patch               // Patch is a piece of a larger thing.
)

// creature is a body, in units of its trunk's radius.
type creature struct {
	build   Build
	coat    []colour // coat has the colours that its skins are drawn from.
	trunk   shape
	stretch float64 // stretch is the trunk's half width, and the inverse of its half height.
	bend    wave
	grain   float32
	limbs   []limb
	// behind is what is attached and not its own, and inner is the piece that is its own in a Face or a Patch.
	behind []limb
	inner  *limb
}

// limb is a chain of shapes that is joined to a trunk.
type limb struct {
	shapes            []shape
	x, y, angle       float64
	length, thickness float64 // These are halves, of each shape.
	swings            [2]wave
	swell             wave
}

// creature returns one whose skins have some of the given colours.
func (d dice) creature(build Build, colours []colour) *creature {
	var skins [3]*texture
	for i := range skins {
		own := make([]colour, 1+d.IntN(3))
		for j := range own {
			own[j] = colours[d.IntN(len(colours))]
		}
		skins[i] = d.deadLeaves(64, own, int(d.ratioBetween(6, 300)), 1.8)
	}
	if d.chance(0.4) { // Most animals have one coat all over.
		skins[1] = skins[0]
	}
	newShape := func(skin int) shape { return shape{skins[skin], d.chance(0.25), d.normal(0.15)} }
	c := &creature{build: build, coat: colours, trunk: newShape(0), stretch: math.Exp(d.normal(0.3)), grain: float32(d.between(7, 16))}
	switch build {
	case Rigid:
		c.trunk.isSquare = d.chance(0.5)
		for range int(d.oneOf(0, 0, 1, 2, 3)) {
			c.limbs = append(c.limbs, c.limbAt(d.angle(), d.between(0.2, 0.5), d.between(0.2, 0.5), newShape(d.IntN(2))))
		}
		if d.chance(0.5) {
			c.behind = append(c.behind, c.limbAt(d.angle(), 2.5, d.between(0.3, 0.8), newShape(2)))
		}
	case Limbed:
		c.growLimbs(d, newShape)
	case Soft:
		c.bend = d.wave(d.upTo(1), 1.5, 6)
		for range 2 + d.IntN(3) {
			lobe := c.limbAt(d.angle(), d.between(0.4, 1), d.between(0.25, 0.7), newShape(d.IntN(2)))
			lobe.swings[0] = d.wave(d.between(0.2, 1.2), 1.5, 8)
			lobe.swell = d.wave(d.upTo(0.9), 1.5, d.oneOf(5, 20))
			c.limbs = append(c.limbs, lobe)
		}
	case Face:
		c.stretch, c.trunk.isSquare = math.Exp(d.normal(0.08)-0.1), false
		shoulders := limb{shapes: []shape{newShape(2)}, y: 1.1, angle: math.Pi / 2, length: 2.6, thickness: d.between(1.6, 2.4)}
		hair := limb{shapes: []shape{newShape(1 + d.IntN(2))}, x: d.normal(0.1), y: d.between(-1.7, -1.2), angle: math.Pi / 2, length: d.between(1, 1.6), thickness: d.between(0.95, 1.35)}
		neck := limb{shapes: []shape{c.trunk}, y: 0.5, angle: math.Pi / 2, length: 0.7, thickness: 0.6}
		c.behind = []limb{shoulders, hair, neck}
		c.inner = &limb{y: d.normal(0.06), length: d.between(0.85, 1.12), thickness: d.between(0.8, 1.1)}
	case Patch:
		c.inner = &limb{x: d.between(-0.2, 0.2), y: d.between(-0.2, 0.2), length: d.between(0.5, 0.85), thickness: d.between(0.5, 0.85)}
	}
	return c
}

// growLimbs gives a creature a head and jointed limbs: as an animal has them, as a person does, or anyhow.
func (c *creature) growLimbs(d dice, newShape func(skin int) shape) {
	const down = math.Pi / 2
	headAngle, roots := d.angle(), []float64{d.angle(), d.angle(), d.angle(), d.angle()}[:2+d.IntN(3)]
	stands := d.chance(0.7)
	switch {
	case stands && d.chance(0.5):
		c.stretch, headAngle, roots = d.between(1.1, 1.6), d.between(-1, 0.3), []float64{0.5, 0.6, 2.5, 2.6}
	case stands:
		c.stretch, headAngle, roots = d.between(0.55, 0.85), -down, []float64{down - 0.4, down + 0.4, -0.4, math.Pi + 0.4}
	}
	c.bend = d.wave(d.upTo(0.6), 1, 5)
	head := c.limbAt(headAngle, d.between(0.35, 0.7), d.between(0.25, 0.45), newShape(d.IntN(2)))
	head.swings[0] = d.wave(d.upTo(1), 1, 4)
	c.limbs = append(c.limbs, head)
	length, thickness, swing, pace := d.between(0.35, 0.8), d.ratioBetween(0.12, 0.38), d.ratioBetween(0.15, 1.3), d.ratioBetween(2, 10)
	for i, root := range roots {
		l := c.limbAt(root, length, thickness, newShape(1-i/2), newShape(1))
		if stands {
			l.angle = down + d.normal(0.2)
		}
		l.swings = [2]wave{d.wave(swing, 0.7*pace, pace), d.wave(swing, 0.7*pace, pace)}
		c.limbs = append(c.limbs, l)
	}
}

// limbAt returns a limb that points away from the trunk at an angle.
func (c *creature) limbAt(angle, length, thickness float64, shapes ...shape) limb {
	sin, cos := math.Sincos(angle)
	return limb{shapes: shapes, x: 0.65 * c.stretch * cos, y: 0.65 / c.stretch * sin, angle: angle, length: length, thickness: thickness}
}

// parts appends the limb's parts at a time.
func (l limb) parts(parts []part, body transform, seconds float64, isOwn bool) []part {
	joint := body.moved(l.x, l.y).turned(l.angle)
	length := l.length * math.Exp(l.swell.at(seconds))
	for i, s := range l.shapes {
		joint = joint.turned(l.swings[i].at(seconds))
		parts = append(parts, part{shape: s, place: joint.moved(0.8*length, 0).scaled(length, l.thickness), isOwn: isOwn})
		joint = joint.moved(1.5*length, 0)
	}
	return parts
}

// parts returns the creature's parts at a time, from back to front. Its turn is in radians about its upright axis.
func (c *creature) parts(body transform, seconds, turn float64) (parts []part) {
	for _, l := range c.behind {
		parts = l.parts(parts, body, seconds, false)
	}
	for _, l := range c.limbs {
		parts = l.parts(parts, body, seconds, true)
	}
	trunk := body.scaled(c.stretch, 1/c.stretch)
	parts = append(parts, part{shape: c.trunk, place: trunk, bend: c.bend.at(seconds), isOwn: c.inner == nil})
	if l := c.inner; l != nil {
		place := trunk.moved(l.x-0.3*math.Sin(turn), l.y).scaled(l.length, l.thickness)
		parts = append(parts, part{isSquare: c.build == Patch, place: place, isOwn: true})
	}
	return parts
}
