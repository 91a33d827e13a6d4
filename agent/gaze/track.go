package gaze

import (
	"math"

	"wwn/scene"
)

// state is a bearing on one axis, and its speed, acceleration and jerk.
type state = [4]float64

func dot(a, b state) float64 { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] + a[3]*b[3] }

// manner is one way in which a target may move: its acceleration swings like a
// weight on a spring, and is pushed at random.
type manner struct {
	swing   float64 // radians a second
	damping float64 // a second; how fast a swing dies away
	drag    float64 // a second; how fast the speed does
	push    float64 // degrees/s³ by which the jerk wanders in a second
}

// manners were fitted to sines and reaches in the simulator, with noise and wrong calibrations.
var manners = [...]manner{
	{swing: 12, damping: 13, drag: 7.4, push: 45},      // a thing at rest
	{swing: 0.55, damping: 0.08, drag: 2, push: 40},    // one that drifts or sways
	{swing: 4.5, damping: 4.5, drag: 0.6, push: 730},   // a hand under way
	{swing: 5.9, damping: 1.5, drag: 0.42, push: 2800}, // and one that sets off or stops
}

const (
	switching  = 0.5 // changes of manner a second
	firstSpeed = 6.5 // degrees a second that a new target may have
)

// motion returns the matrix that moves a state on by the given seconds.
func (m manner) motion(seconds float64) (f [4]state) {
	// The speed obeys (s + drag)(s² + damping s + swing²) = 0.
	pull := state{0, m.drag * m.swing * m.swing, m.swing*m.swing + m.drag*m.damping, m.drag + m.damping}
	for c := range f {
		var term state
		term[c] = 1
		for n := 1.0; n <= 16; n++ { // the exponential's series
			for r := range f {
				f[r][c] += term[r]
			}
			by := seconds / n
			term = state{by * term[1], by * term[2], by * term[3], -by * dot(pull, term)}
		}
	}
	return f
}

// doubt is the degrees by which a bearing may be off: in its own frame, and from then on.
type doubt struct{ passing, lasting float64 }

// belief is a Kalman filter's, on one axis and under one manner.
type belief struct {
	x state
	p [4]state
}

// track follows a target. It keeps beliefs for each manner, and trusts each as far
// as it has lately been right: the interacting multiple model filter.
type track struct {
	trust   [len(manners)]float64
	beliefs [2][len(manners)]belief
}

func (t *track) start(bearing scene.Pose, doubts [2]doubt) {
	for i := range manners {
		t.trust[i] = 1.0 / float64(len(manners))
		for axis, angle := range bearing.Axes() {
			t.beliefs[axis][i] = belief{state{float64(angle)}, [4]state{{doubts[axis].passing * doubts[axis].passing}, {0, firstSpeed * firstSpeed}}}
		}
	}
}

// ahead returns the bearing and its rate after the given seconds.
func (t *track) ahead(seconds float64) (bearing, rate scene.Pose) {
	for i, m := range manners {
		f := m.motion(seconds)
		row := func(r int) scene.Pose {
			return scene.PoseBy(func(axis int) scene.Degrees { return scene.Degrees(dot(f[r], t.beliefs[axis][i].x)) })
		}
		bearing, rate = bearing.Plus(t.trust[i], row(0)), rate.Plus(t.trust[i], row(1))
	}
	return bearing, rate
}

// see takes in a bearing that is the given seconds newer than the last, and may be off by doubt.
func (t *track) see(bearing scene.Pose, seconds float64, doubts [2]doubt) {
	before, total, chance := *t, 0.0, 1-math.Exp(-switching*seconds)
	for i, m := range manners {
		var from [len(manners)]float64 // the chance that it had each manner, and now has this one
		t.trust[i] = 0
		for was, trust := range before.trust {
			if from[was] = trust * chance / float64(len(manners)); was == i {
				from[was] += trust * (1 - chance)
			}
			t.trust[i] += from[was]
		}
		f, prior := m.motion(seconds), t.trust[i]
		for axis, angle := range bearing.Axes() {
			b := &t.beliefs[axis][i]
			b.mix(&before.beliefs[axis], &from, prior)
			b.advance(f, seconds, m.push)
			t.trust[i] *= b.correct(float64(angle), doubts[axis])
		}
		total += t.trust[i]
	}
	for i := range t.trust {
		t.trust[i] /= total
	}
}

// mix makes b the mean of some beliefs, whose shares come to a total.
func (b *belief) mix(beliefs *[len(manners)]belief, shares *[len(manners)]float64, total float64) {
	*b = belief{}
	for i := range beliefs {
		for r, v := range beliefs[i].x {
			b.x[r] += shares[i] / total * v
		}
	}
	for i := range beliefs {
		for r, row := range beliefs[i].p {
			for c, v := range row {
				b.p[r][c] += shares[i] / total * (v + (beliefs[i].x[r]-b.x[r])*(beliefs[i].x[c]-b.x[c]))
			}
		}
	}
}

func (b *belief) advance(f [4]state, seconds, push float64) {
	before, pushed := *b, state{seconds * seconds * seconds / 24, seconds * seconds / 6, seconds / 2, 1}
	for r := range f {
		b.x[r] = dot(f[r], before.x)
		row := state{dot(f[r], before.p[0]), dot(f[r], before.p[1]), dot(f[r], before.p[2]), dot(f[r], before.p[3])} // p is symmetric
		for c := range f {
			b.p[r][c] = dot(row, f[c]) + push*push*seconds*pushed[r]*pushed[c]
		}
	}
}

// correct takes in a bearing, and returns how likely it was.
func (b *belief) correct(bearing float64, d doubt) float64 {
	b.p[0][0] += d.lasting * d.lasting
	shared, surprise := b.p[0], bearing-b.x[0]
	spread := shared[0] + d.passing*d.passing
	for r := range shared {
		b.x[r] += shared[r] / spread * surprise
		for c := range shared {
			b.p[r][c] -= shared[r] / spread * shared[c]
		}
	}
	return math.Exp(-surprise*surprise/(2*spread))/math.Sqrt(spread) + 1e-30
}
