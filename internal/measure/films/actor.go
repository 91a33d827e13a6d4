package films

import "math"

// actor is a creature with a way of moving through one film.
type actor struct {
	*creature
	x, y, radius, roll float64 // These are its means, in pixels and radians.

	across, down, growth, narrowing, rolling, turning, brightness, slope wave

	rim     float32
	dye     colour  // dye multiplies the colours of its skin.
	shadow  float32 // shadow is the share of the light that is missing under it.
	tempo   float64 // tempo is how fast its limbs move, where 1 is usual.
	isFront bool    // It passes in front of the star.
	leader  *actor  // If it has a leader, it goes wherever that does, and its place is from that one's centre.
}

// actor returns a creature's role, about a place.
func (d dice) actor(c *creature, x, y float64) *actor {
	pace := d.oneOf(0.3, 0.6, 1, 1, 1.8)
	drift := func(most float64) wave { return d.wave(d.upTo(most), 0.5*pace, 2.6*pace) }
	a := &actor{
		creature: c, x: x, y: y, dye: undyed, radius: d.ratioBetween(7, 26), tempo: d.between(0.7, 1.3), rim: float32(d.upTo(0.3)),
		across: drift(85), down: drift(40), growth: drift(0.6), brightness: drift(0.5), slope: drift(0.5),
		narrowing: drift(0.9), rolling: drift(1.3), turning: drift(2),
	}
	switch c.build {
	case Limbed, Soft:
		a.radius *= 0.62
	case Face:
		a.narrowing, a.rolling, a.turning = drift(0.15), drift(0.5), drift(1.2)
	case Patch:
		a.radius *= 1.3
		a.narrowing, a.rolling, a.turning = drift(0.15), drift(0.4), drift(0.4)
	case Rigid:
		a.roll = d.oneOf(0, 0, d.angle())
	}
	if c.build != Soft && d.chance(0.4) { // Most things keep much the same side to the camera.
		a.narrowing.height, a.rolling.height, a.turning.height = a.narrowing.height/4, a.rolling.height/4, a.turning.height/4
	}
	if c.inner == nil && d.chance(0.3) {
		a.shadow = float32(d.between(0.15, 0.6))
	}
	return a
}

// companion returns an actor that keeps close to another: beside it as one of a pair, or behind it as a person who holds it.
func (d dice) companion(c *creature, leader *actor) *actor {
	sin, cos := math.Sincos(d.angle())
	distance := leader.radius * d.between(0.8, 2.6)
	a := d.actor(c, distance*cos, distance*sin)
	a.leader, a.growth = leader, leader.growth
	a.radius = leader.radius * d.ratioBetween(0.7, 2)
	a.across.height, a.down.height = d.upTo(2.5*leader.radius), d.upTo(1.5*leader.radius)
	return a
}

// centre returns where the actor is in the scene.
func (a *actor) centre(seconds float64) (x, y float64) {
	if a.leader != nil {
		x, y = a.leader.centre(seconds)
	}
	return x + a.x + a.across.at(seconds), y + a.y + a.down.at(seconds)
}

// frame returns the upright transform whose origin is the actor's centre and whose unit is its radius.
func (a *actor) frame(camera transform, seconds float64) transform {
	radius := a.radius * math.Exp(a.growth.at(seconds))
	return camera.moved(a.centre(seconds)).scaled(radius, radius)
}

// draw paints the actor, and returns the rectangle round its own parts.
func (a *actor) draw(c *canvas, camera transform, seconds float64, isStar bool) bounds {
	turn := a.turning.at(seconds)
	upright := a.frame(camera, seconds)
	body := upright.turned(a.roll+a.rolling.at(seconds)).scaled(math.Exp(-math.Abs(a.narrowing.at(seconds))), 1)
	parts := a.parts(body, a.tempo*seconds, turn)
	own := noBounds
	for _, p := range parts {
		if p.isOwn {
			own = own.joined(p.bounds())
		}
	}
	if a.shadow > 0 {
		width := own.right - own.left
		c.darken(part{place: identity.moved(own.left+0.65*width, own.bottom).scaled(0.6*width, 0.15*width)}, a.shadow)
	}
	light := lighting{
		gain: float32(math.Exp(a.brightness.at(seconds))), slope: float32(a.slope.at(seconds)), rim: a.rim,
		slide: a.grain * float32(turn), grain: a.grain, dye: a.dye,
	}
	for _, p := range parts {
		c.draw(p, light, isStar)
	}
	return own
}
