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

// The joint weights are a 4 x 4 matrix, row by row: the mean products of (x, y, scale, 1).
const (
	jointSize  = 16
	jointScale = jointSize - 2 // The weight at this index is the mean of scale times 1.
	jointTotal = jointSize - 1 // The weight at this index is the mean of 1 times 1, by which the others are divided.
)

// These constants shape the votes. Variances are in square pixels of X.
const (
	// placeBlur and scaleBlur are variances added to every neuron's. More keeps any one neuron from deciding alone.
	placeBlur, scaleBlur = 0.03, 0.1
	// placeYouth and scaleYouth are variances that are divided by a neuron's age and added too. More trusts young neurons less.
	placeYouth, scaleYouth = 1.0, 4.0
	// outlierTolerance is the degrees of freedom of the Student's t that weighs a vote. Lower drops outliers sooner.
	outlierTolerance = 12
	// reweightings is the number of rounds in which the votes are weighed. More settles further, and takes longer.
	reweightings = 3
	// priorShare is how much of the spread of all scales is taken out of each vote.
	// Every neuron's Gaussian includes it, so their product would shrink to the usual scale.
	priorShare = 0.8
	// mostPrior is the largest share of the precision of scale that may be taken out in that way. At 1 none could be left.
	mostPrior = 0.7
	// vaguePrecision is the precision of a reading that no track supports. It is next to nothing.
	vaguePrecision = 1e-3
)

// These constants shape the track. A larger variance follows a change sooner, and smooths less.
const (
	// placeDrift and scaleDrift are the variances gained in a tick.
	placeDrift, scaleDrift = 1.5, 0.01
	// newTypeVariance is gained in place and scale when TM changes.
	newTypeVariance = 2.0
	// jumpFrom is the surprise, in pixels of X, that means a jump. jumpVariance is gained in place by a jump.
	jumpFrom, jumpVariance = 3.0, 20.0
	// speedGain is the share of a surprise that becomes speed, and speedKeep the share of speed that lasts a tick.
	speedGain, speedKeep = 0.4, 0.8
)

// middle is the origin of the joint weights, which keeps their products small.
func (s *Settings) middle() r3.Vec {
	return r3.Vec{X: float64(s.Side) / 2, Y: float64(s.Side) / 2, Z: float64(s.Smallest+s.Largest) / 2}
}

// offset returns a spot as measured from the middle. The vector's Z is the scale.
func (s *Settings) offset(p spot) r3.Vec {
	return r3.Sub(r3.Vec{X: p.x, Y: p.y, Z: p.scale}, s.middle())
}

// learnJoint is the Hebbian update of a neuron's joint weights.
func (s *Settings) learnJoint(n *neuron, p spot, rate, response float32) {
	offset := s.offset(p)
	terms := [...]float32{float32(offset.X), float32(offset.Y), float32(offset.Z), 1}
	var products [jointSize]float32
	for i := range products {
		products[i] = terms[i/4] * terms[i%4]
	}
	dn.Hebb(n.Joint, products[:], rate, response)
}

// gaussian is a belief about place and scale, with the weight of its vote.
type gaussian struct {
	mean      r3.Vec
	precision symmetric
	weight    float64
}

// gaussian returns the belief that a neuron's joint weights describe.
func (n *neuron) gaussian(weight float64) gaussian {
	row := func(i int) r3.Vec {
		weights := r3.Vec{X: float64(n.Joint[4*i]), Y: float64(n.Joint[4*i+1]), Z: float64(n.Joint[4*i+2])}
		return r3.Scale(1/float64(n.Joint[jointTotal]), weights)
	}
	mean := row(3)
	meanOfProducts := symmetric{row(0), row(1), row(2)}
	productOfMeans := symmetric{r3.Scale(mean.X, mean), r3.Scale(mean.Y, mean), r3.Scale(mean.Z, mean)}
	covariance := meanOfProducts.plus(-1, productOfMeans)
	age := float64(n.Age)
	blur := diagonal(placeBlur+placeYouth/age, scaleBlur+scaleYouth/age)
	return gaussian{mean: mean, precision: covariance.plus(1, blur).inverse(), weight: weight}
}

// track is what Z carries from tick to tick: a Kalman filter of place and scale.
type track struct {
	tm          int
	mean, speed r3.Vec
	covariance  symmetric
	// usualScale keeps the result of Y.usualScale while usualScaleKnown is set, which is until the next lesson.
	usualScale      float64
	usualScaleKnown bool
	// votes holds the beliefs of the neurons that fire. It is scratch memory.
	votes []gaussian
}

// predict returns what the track expects of this tick, given a first reading of it. A jump also clears the track's speed.
func (t *track) predict(tm int, reading r3.Vec) gaussian {
	mean := r3.Add(t.mean, t.speed)
	covariance := t.covariance.plus(1, diagonal(placeDrift, scaleDrift))
	if tm != t.tm {
		covariance = covariance.plus(newTypeVariance, diagonal(1, 1))
	}
	if math.Hypot(mean.X-reading.X, mean.Y-reading.Y) > jumpFrom {
		covariance = covariance.plus(1, diagonal(jumpVariance, 0))
		t.speed = r3.Vec{}
	}
	return gaussian{mean: mean, precision: covariance.inverse(), weight: 1}
}

// updateSpeed corrects the track's speed by how far a place is from the one expected.
func (t *track) updateSpeed(found, expected r3.Vec) {
	surprise := r3.Vec{X: within(found.X-expected.X, jumpFrom/2), Y: within(found.Y-expected.Y, jumpFrom/2)}
	corrected := r3.Add(t.speed, r3.Scale(speedGain, surprise))
	t.speed = r3.Scale(speedKeep, corrected)
}

// triangulate refines a reading of LM and SM with the joint weights of the neurons that voted for tm.
func (y *Y) triangulate(tm int, reading spot) spot {
	s := &y.settings
	t := &y.track
	y.collectJointVotes(tm)

	estimate := s.offset(reading)
	expected := gaussian{mean: estimate, precision: diagonal(vaguePrecision, vaguePrecision)}
	tracking := y.given.alpha > 0 && y.given.z.LM == dn.Emergent && t.tm != dn.None
	if tracking {
		expected = t.predict(tm, estimate)
	}
	for range reweightings {
		estimate, t.covariance = y.fuse(&expected, estimate)
	}

	if tracking {
		t.updateSpeed(estimate, expected.mean)
	} else {
		t.speed = r3.Vec{}
	}
	t.tm = tm
	t.mean = estimate
	found := r3.Add(estimate, s.middle())
	return spot{x: found.X, y: found.Y, scale: found.Z}
}

// collectJointVotes fills the track's votes from the neurons that fire and drive tm.
func (y *Y) collectJointVotes(tm int) {
	t := &y.track
	t.votes = t.votes[:0]
	for _, a := range y.areas {
		for _, winner := range a.winners {
			n := &a.neurons[winner.Index]
			if n.Type() == tm && n.Joint[jointTotal] > tiny {
				weight := winner.Response * winner.Response * n.Weight(tm)
				t.votes = append(t.votes, n.gaussian(float64(weight)))
			}
		}
	}
}

// fuse multiplies the expected Gaussian by those of the votes. A vote counts less, the further it is from the last estimate.
// The mean that it returns is one that the motors can express.
func (y *Y) fuse(expected *gaussian, last r3.Vec) (mean r3.Vec, covariance symmetric) {
	// Gaussians multiply by adding their precisions, and their information: precision times mean.
	precision := expected.precision
	information := expected.precision.times(expected.mean)
	totalWeight := 0.0
	for _, vote := range y.track.votes {
		miss := r3.Sub(last, vote.mean)
		squaredDistance := r3.Dot(miss, vote.precision.times(miss))
		const dimensions = 3
		weight := vote.weight * (outlierTolerance + dimensions) / (outlierTolerance + squaredDistance)
		precision = precision.plus(weight, vote.precision)
		information = r3.Add(information, r3.Scale(weight, vote.precision.times(vote.mean)))
		totalWeight += weight
	}

	// The prior on scale is taken out of the votes. An even spread over n scales has a precision of 12/n².
	scales := float64(y.settings.scales())
	prior := priorShare * totalWeight * 12 / (scales * scales)
	scaleVariance := precision.inverse()[2].Z
	prior = min(prior, mostPrior/scaleVariance)
	precision[2].Z -= prior
	information.Z -= prior * y.usualScale()

	covariance = precision.inverse()
	mean = covariance.times(information)
	placeLimit := float64(y.settings.places()-1) / 2
	scaleLimit := (scales - 1) / 2
	mean = r3.Vec{X: within(mean.X, placeLimit), Y: within(mean.Y, placeLimit), Z: within(mean.Z, scaleLimit)}
	return mean, covariance
}

// usualScale returns the mean scale of all that the neurons have learned, from the middle.
func (y *Y) usualScale() float64 {
	t := &y.track
	if t.usualScaleKnown {
		return t.usualScale
	}
	sum, weight := 0.0, tiny
	for _, a := range y.areas {
		for i := range a.neurons {
			n := &a.neurons[i]
			if n.Learned() {
				sum += float64(n.Age) * float64(n.Joint[jointScale])
				weight += float64(n.Age) * float64(n.Joint[jointTotal])
			}
		}
	}
	t.usualScale = sum / weight
	t.usualScaleKnown = true
	return t.usualScale
}

// within returns v, kept from -limit to limit.
func within(v, limit float64) float64 { return min(max(v, -limit), limit) }

// symmetric is a 3 x 3 matrix by its rows. Unlike gonum's matrices it is a value, and so costs no allocation.
type symmetric [3]r3.Vec

func diagonal(place, scale float64) symmetric { return symmetric{{X: place}, {Y: place}, {Z: scale}} }

// plus returns m + factor*other.
func (m symmetric) plus(factor float64, other symmetric) symmetric {
	for i := range m {
		m[i] = r3.Add(m[i], r3.Scale(factor, other[i]))
	}
	return m
}

func (m symmetric) times(v r3.Vec) r3.Vec {
	return r3.Vec{X: r3.Dot(m[0], v), Y: r3.Dot(m[1], v), Z: r3.Dot(m[2], v)}
}

func (m symmetric) inverse() symmetric {
	cofactors := symmetric{r3.Cross(m[1], m[2]), r3.Cross(m[2], m[0]), r3.Cross(m[0], m[1])}
	determinant := r3.Dot(m[0], cofactors[0])
	return symmetric{}.plus(1/determinant, cofactors)
}
