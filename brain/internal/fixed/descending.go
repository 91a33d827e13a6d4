package fixed

import (
	"cmp"

	"gonum.org/v1/gonum/blas/blas32"

	"wwn/brain/internal/dn"
	"wwn/brain/internal/vec"
	"wwn/scene"
)

// silent stands for the firing neuron of a motor in which none fires.
const silent = -1

// silentAlpha is the most that alpha is while Z expects nothing. A higher one would keep every neuron under its threshold for ever.
const silentAlpha = 0.3

// firing is Z as Y receives it: the one neuron that fires in each motor.
type firing struct {
	tm, lm, sm int
	spot       spot // LM and SM before they were rounded to a neuron
	z          dn.Z
	lesson     bool
	alpha      float32
	k          int
	tmGain     float32
}

func (s *Settings) firingOf(f *scene.Frame, z dn.Z, alpha float32) firing {
	given := firing{tm: silent, lm: silent, sm: silent, spot: s.spotOf(f, z.Box), z: z, alpha: alpha, k: s.K, tmGain: 1}
	if given.lesson = z.Teach && (z.LM == dn.Imposed || z.Type == dn.None); given.lesson {
		given.alpha, given.k = s.TeachingAlpha, cmp.Or(s.TeachingK, s.K)
	}
	if z.TM == dn.Silent && z.LM == dn.Silent && z.SM == dn.Silent {
		given.alpha = min(given.alpha, silentAlpha)
	}
	if s.TypeTrace && z.TM == dn.Emergent {
		given.tmGain = heardType
	}
	if z.TM != dn.Silent {
		given.tm = z.Type
	}
	if z.Teach && z.Type == dn.None { // no object has no place
		return given
	}
	// With joint motors the track expects the place and scale. Y's expecting them too would only make it lag.
	heard := func(d dn.Drive) bool { return d == dn.Imposed || d == dn.Emergent && !s.JointMotors }
	inside := func(v, n int) int { return min(max(v, 0), n-1) }
	col, row, scale := s.motorsOf(given.spot)
	if heard(z.LM) {
		given.lm = inside(row, s.places())*s.places() + inside(col, s.places())
	}
	if heard(z.SM) {
		given.sm = inside(scale, s.scales())
	}
	return given
}

// levels is a table with a column for each neuron of an area. Its first row is
// the ascending level's response. The others, one for each LM, SM and TM neuron,
// are the descending level: the cosine that each neuron has with a motor in
// which that one neuron fires. A pre-response is a weighted sum of four rows.
type levels struct {
	values     []float32
	neurons    int
	lm, sm, tm int // the first row of each motor
}

func newLevels(neurons, places, scales int) levels {
	l := levels{neurons: neurons, lm: 1, sm: 1 + places, tm: 1 + places + scales}
	l.values = make([]float32, l.tm*neurons)
	for i := range neurons {
		l.values[i] = unfit
	}
	return l
}

func (l *levels) bottomUp() []float32 { return l.values[:l.neurons] }

// reach makes room for a TM of the given size.
func (l *levels) reach(types int) {
	if short := (l.tm+types)*l.neurons - len(l.values); short > 0 {
		l.values = append(l.values, make([]float32, short)...)
	}
}

// set fills in neuron i's column.
func (l *levels) set(i int, n *neuron) {
	l.reach(len(n.TM))
	for motor, weights := range [...]dn.Weights{n.LM, n.SM, n.TM} {
		v, first := blas32.Vector{N: len(weights), Inc: 1, Data: weights}, [...]int{l.lm, l.sm, l.tm}[motor]
		gain := 1 / (vec.Sqrt(blas32.Dot(v, v)) + tiny)
		for row, w := range weights {
			if w != 0 { // a weight never returns to zero, and most LM weights never leave it
				l.values[(first+row)*l.neurons+i] = w * gain
			}
		}
	}
}

// blend sets pre to equation 3 for every neuron.
func (l *levels) blend(pre []float32, z *firing) {
	l.reach(z.tm + 1)
	taps := append(make([]vec.Tap, 0, 4), vec.Tap{Weight: dn.Blend(z.alpha, 1, 0)})
	for i, motor := range [...][2]int{{l.tm, z.tm}, {l.lm, z.lm}, {l.sm, z.sm}} {
		if first, fired := motor[0], motor[1]; fired != silent {
			taps = append(taps, vec.Tap{Offset: int32((first + fired) * l.neurons), Weight: dn.Blend(z.alpha, 0, dn.TopDown([...]float32{z.tmGain, 1, 1}[i], 0, 0))})
		}
	}
	vec.Filter(pre, l.values, taps)
}

// contradicts reports whether a neuron stands for something other than a goal asks for.
func (s *Settings) contradicts(n *neuron, goal *firing) bool {
	apart := func(a, b int) int { return max(a-b, b-a) }
	if goal.z.TM == dn.Imposed && n.Type() != goal.tm {
		return true
	}
	if goal.z.SM == dn.Imposed && apart(dn.Best(n.SM), goal.sm) > s.scales()/4 {
		return true
	}
	if goal.z.LM != dn.Imposed {
		return false
	}
	lm, wide := dn.Best(n.LM), s.places()
	return max(apart(lm%wide, goal.lm%wide), apart(lm/wide, goal.lm/wide)) > s.Smallest/2 // its object does not cover the point
}
