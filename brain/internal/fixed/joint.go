package fixed

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"wwn/brain/internal/dn"
)

// Joint motors are an extension. A neuron that has learned an object's left
// edge knows neither where its centre is nor how large it is, only how the two
// go together, and separate weights to LM and SM lose that. So each neuron also
// keeps the Hebbian mean of the products of x, y and scale: a Gaussian. Several
// such neurons triangulate, and Z carries the result from tick to tick.
//
// Variances are in square pixels of X.
const (
	jointSize = 16 // the products of (x, y, scale, 1)

	placeBlur, scaleBlur   = 0.03, 0.1 // variance added to any neuron's
	placeYouth, scaleYouth = 1.0, 4.0  // and this much over its age
	outlierTolerance       = 12        // degrees of freedom of the Student's t that weighs a vote; lower drops outliers sooner
	// priorShare is how much of the spread of all scales is taken out of each vote.
	// Every neuron's Gaussian includes it, so their product would shrink to the usual scale.
	priorShare = 0.8

	placeDrift, scaleDrift = 1.5, 0.01 // variance gained in a tick
	renamed                = 2.0       // and when TM changes
	jumpFrom, jumped       = 3.0, 20.0 // pixels of surprise that mean a jump, and the variance gained by one
	speedGain, speedKeep   = 0.4, 0.8  // shares of a surprise that becomes speed, and of speed that lasts a tick
)

// middle is the origin of the joint weights, which keeps their products small.
func (s *Settings) middle() r3.Vec {
	return r3.Vec{X: float64(s.Side) / 2, Y: float64(s.Side) / 2, Z: float64(s.Smallest+s.Largest) / 2}
}

func (s *Settings) offset(p spot) r3.Vec {
	return r3.Sub(r3.Vec{X: p.x, Y: p.y, Z: p.scale}, s.middle())
}

func (s *Settings) learnJoint(n *neuron, p spot, rate, response float32) {
	o := s.offset(p)
	v := [...]float32{float32(o.X), float32(o.Y), float32(o.Z), 1}
	var products [jointSize]float32
	for i := range products {
		products[i] = v[i/4] * v[i%4]
	}
	dn.Hebb(n.Joint, products[:], rate, response)
}

// opinion is a Gaussian over place and scale.
type opinion struct {
	mean      r3.Vec
	precision symmetric
	weight    float64
}

func (n *neuron) opinion(weight float64) opinion {
	row := func(i int) r3.Vec {
		return r3.Scale(1/float64(n.Joint[jointSize-1]), r3.Vec{X: float64(n.Joint[4*i]), Y: float64(n.Joint[4*i+1]), Z: float64(n.Joint[4*i+2])})
	}
	mean, age := row(3), float64(n.Age)
	spread := symmetric{row(0), row(1), row(2)}.plus(-1, symmetric{r3.Scale(mean.X, mean), r3.Scale(mean.Y, mean), r3.Scale(mean.Z, mean)})
	return opinion{mean, spread.plus(1, diagonal(placeBlur+placeYouth/age, scaleBlur+scaleYouth/age)).inverse(), weight}
}

// track is what Z carries over: a Kalman filter.
type track struct {
	tm          int
	mean, speed r3.Vec
	spread      symmetric
	usual       float64   // see usualScale
	usualKnown  bool      // since the last lesson
	opinions    []opinion // scratch memory
}

// expect returns the track's opinion of this tick, given a first reading of it.
func (t *track) expect(tm int, reading r3.Vec) opinion {
	mean, spread := r3.Add(t.mean, t.speed), t.spread.plus(1, diagonal(placeDrift, scaleDrift))
	if tm != t.tm {
		spread = spread.plus(renamed, diagonal(1, 1))
	}
	if math.Hypot(mean.X-reading.X, mean.Y-reading.Y) > jumpFrom {
		spread, t.speed = spread.plus(1, diagonal(jumped, 0)), r3.Vec{}
	}
	return opinion{mean, spread.inverse(), 1}
}

// triangulate refines a reading of LM and SM with the joint weights of the neurons that voted for tm.
func (y *Y) triangulate(tm int, reading spot) spot {
	s, t := &y.settings, &y.track
	t.opinions = t.opinions[:0]
	for _, a := range y.areas {
		for _, w := range a.winners {
			if n := &a.neurons[w.Index]; n.Type() == tm && n.Joint[jointSize-1] > tiny {
				t.opinions = append(t.opinions, n.opinion(float64(w.Response*w.Response*n.Weight(tm))))
			}
		}
	}
	at := s.offset(reading)
	expected := opinion{mean: at, precision: diagonal(1e-3, 1e-3)} // next to nothing
	carried := y.given.alpha > 0 && y.given.z.LM == dn.Emergent && t.tm != dn.None
	if carried {
		expected = t.expect(tm, at)
	}
	scales := float64(s.scales())
	for range 3 { // each round counts a vote less, the further it is from the last answer
		precision, pull, votes := expected.precision, expected.precision.times(expected.mean), 0.0
		for _, o := range t.opinions {
			miss := r3.Sub(at, o.mean)
			weight := o.weight * (outlierTolerance + 3) / (outlierTolerance + r3.Dot(miss, o.precision.times(miss)))
			precision, pull, votes = precision.plus(weight, o.precision), r3.Add(pull, r3.Scale(weight, o.precision.times(o.mean))), votes+weight
		}
		const most = 0.7 // of what is known about scale
		prior := min(priorShare*votes*12/(scales*scales), most/precision.inverse()[2].Z)
		precision[2].Z, pull.Z = precision[2].Z-prior, pull.Z-prior*y.usualScale()
		t.spread = precision.inverse()
		at = t.spread.times(pull)
		place, scale := float64(s.places()-1)/2, (scales-1)/2
		at = r3.Vec{X: within(at.X, place), Y: within(at.Y, place), Z: within(at.Z, scale)}
	}
	surprise := r3.Vec{X: within(at.X-expected.mean.X, jumpFrom/2), Y: within(at.Y-expected.mean.Y, jumpFrom/2)}
	if t.speed = r3.Scale(speedKeep, r3.Add(t.speed, r3.Scale(speedGain, surprise))); !carried {
		t.speed = r3.Vec{}
	}
	t.tm, t.mean = tm, at
	at = r3.Add(at, s.middle())
	return spot{at.X, at.Y, at.Z}
}

// usualScale returns the mean scale of all that the neurons have learned, from the middle.
func (y *Y) usualScale() float64 {
	if t := &y.track; !t.usualKnown {
		sum, weight := 0.0, tiny
		for _, a := range y.areas {
			for i := range a.neurons {
				if n := &a.neurons[i]; n.Learned() {
					sum, weight = sum+float64(n.Age)*float64(n.Joint[jointSize-2]), weight+float64(n.Age)*float64(n.Joint[jointSize-1])
				}
			}
		}
		t.usual, t.usualKnown = sum/weight, true
	}
	return y.track.usual
}

func within(v, reach float64) float64 { return min(max(v, -reach), reach) }

// symmetric is a 3 x 3 matrix by its rows. Unlike gonum's matrices it is a value, and so costs no allocation.
type symmetric [3]r3.Vec

func diagonal(place, scale float64) symmetric { return symmetric{{X: place}, {Y: place}, {Z: scale}} }

func (m symmetric) plus(by float64, o symmetric) symmetric {
	for i := range m {
		m[i] = r3.Add(m[i], r3.Scale(by, o[i]))
	}
	return m
}

func (m symmetric) times(v r3.Vec) r3.Vec {
	return r3.Vec{X: r3.Dot(m[0], v), Y: r3.Dot(m[1], v), Z: r3.Dot(m[2], v)}
}

func (m symmetric) inverse() symmetric {
	cofactors := symmetric{r3.Cross(m[1], m[2]), r3.Cross(m[2], m[0]), r3.Cross(m[0], m[1])}
	return symmetric{}.plus(1/r3.Dot(m[0], cofactors[0]), cofactors)
}
