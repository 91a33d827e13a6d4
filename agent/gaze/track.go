package gaze

import (
	"math"

	"wwn/scene"
)

// state is a bearing on one axis, and its speed, acceleration and jerk.
type state = [4]float64

func dot(a, b state) float64 { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] + a[3]*b[3] }

// motionModel is one way in which a target may move: its acceleration swings like a
// weight on a spring, and is pushed at random.
type motionModel struct {
	swing   float64 // swing is the spring's frequency, in radians a second.
	damping float64 // damping is the rate, by the second, at which a swing dies away.
	drag    float64 // drag is the rate, by the second, at which the speed dies away.
	push    float64 // push is the degrees/s³ by which the jerk wanders in a second.
}

// motionModels were fitted to sines and reaches in the simulator, with noise and wrong calibrations.
var motionModels = [...]motionModel{
	{swing: 12, damping: 13, drag: 7.4, push: 45},      // A thing is at rest.
	{swing: 0.55, damping: 0.08, drag: 2, push: 40},    // A thing drifts or sways.
	{swing: 4.5, damping: 4.5, drag: 0.6, push: 730},   // A hand is under way.
	{swing: 5.9, damping: 1.5, drag: 0.42, push: 2800}, // A hand sets off or stops.
}

const modelCount = len(motionModels)

const (
	// switchRate is how many times a second a target changes its motion model. More reacts sooner, and is less steady.
	switchRate = 0.5
	// firstSpeed is the degrees a second that a new target may have. More learns its speed sooner, and with more noise.
	firstSpeed = 6.5
	// seriesTerms is the number of terms summed of a matrix exponential's series.
	seriesTerms = 16
	// leastLikelihood keeps the models' probabilities from all becoming zero.
	leastLikelihood = 1e-30
)

// transition returns the matrix that moves a state on by the given seconds.
func (m motionModel) transition(seconds float64) (matrix [4]state) {
	// The speed obeys (s + drag)(s² + damping s + swing²) = 0.
	pull := state{0, m.drag * m.swing * m.swing, m.swing*m.swing + m.drag*m.damping, m.drag + m.damping}
	// The matrix is an exponential, whose series is summed one column at a time.
	for col := range matrix {
		var term state
		term[col] = 1
		for n := 1.0; n <= seriesTerms; n++ {
			for row := range matrix {
				matrix[row][col] += term[row]
			}
			factor := seconds / n
			term = state{factor * term[1], factor * term[2], factor * term[3], -factor * dot(pull, term)}
		}
	}
	return matrix
}

// uncertainty is the degrees by which a bearing may be off.
type uncertainty struct {
	measurement float64 // measurement is the error in the bearing's own frame alone.
	process     float64 // process is the error that lasts from that frame on.
}

// kalman is a Kalman filter on one axis, under one motion model.
type kalman struct {
	mean       state
	covariance [4]state
}

// track follows a target. It keeps filters for each motion model, and trusts each model as far
// as it has lately been right: the interacting multiple model filter.
type track struct {
	probability [modelCount]float64
	// filters is indexed by axis, and then by model.
	filters [2][modelCount]kalman
}

// start begins a new track at a bearing, with all the models equally likely.
func (t *track) start(bearing scene.Pose, uncertainties [2]uncertainty) {
	for i := range motionModels {
		t.probability[i] = 1.0 / float64(modelCount)
		for axis, angle := range bearing.Axes() {
			deviation := uncertainties[axis].measurement
			t.filters[axis][i] = kalman{
				mean:       state{float64(angle)},
				covariance: [4]state{{deviation * deviation}, {0, firstSpeed * firstSpeed}},
			}
		}
	}
}

// ahead returns the bearing and its rate after the given seconds.
func (t *track) ahead(seconds float64) (bearing, rate scene.Pose) {
	for i, model := range motionModels {
		transition := model.transition(seconds)
		predicted := func(row int) scene.Pose {
			return scene.PoseBy(func(axis int) scene.Degrees {
				return scene.Degrees(dot(transition[row], t.filters[axis][i].mean))
			})
		}
		bearing = bearing.Plus(t.probability[i], predicted(0))
		rate = rate.Plus(t.probability[i], predicted(1))
	}
	return bearing, rate
}

// update takes in a bearing that is the given seconds newer than the last.
func (t *track) update(bearing scene.Pose, seconds float64, uncertainties [2]uncertainty) {
	before := *t
	switchChance := 1 - math.Exp(-switchRate*seconds)
	total := 0.0
	for i, model := range motionModels {
		shares, prior := before.mixingShares(i, switchChance)
		transition := model.transition(seconds)
		t.probability[i] = prior
		for axis, angle := range bearing.Axes() {
			filter := &t.filters[axis][i]
			filter.mix(&before.filters[axis], &shares, prior)
			filter.predict(transition, seconds, model.push)
			likelihood := filter.correct(float64(angle), uncertainties[axis])
			t.probability[i] *= likelihood
		}
		total += t.probability[i]
	}
	for i := range t.probability {
		t.probability[i] /= total
	}
}

// mixingShares returns, for each model, the chance that the target had it and now has the given one.
// It also returns their sum.
func (t *track) mixingShares(now int, switchChance float64) (shares [modelCount]float64, sum float64) {
	for was, probability := range t.probability {
		shares[was] = probability * switchChance / float64(modelCount)
		if was == now {
			shares[was] += probability * (1 - switchChance)
		}
		sum += shares[was]
	}
	return shares, sum
}

// mix makes k the mixture of some filters, whose shares come to a total.
func (k *kalman) mix(filters *[modelCount]kalman, shares *[modelCount]float64, total float64) {
	*k = kalman{}
	for i := range filters {
		weight := shares[i] / total
		for row, value := range filters[i].mean {
			k.mean[row] += weight * value
		}
	}
	for i := range filters {
		weight := shares[i] / total
		mean := &filters[i].mean
		for row, values := range filters[i].covariance {
			for col, covariance := range values {
				betweenMeans := (mean[row] - k.mean[row]) * (mean[col] - k.mean[col])
				k.covariance[row][col] += weight * (covariance + betweenMeans)
			}
		}
	}
}

// predict moves the filter on by a transition over the given seconds, in which the target is pushed at random.
func (k *kalman) predict(transition [4]state, seconds, push float64) {
	before := *k
	// pushed is how far each part of the state moves while the jerk grows evenly by 1.
	pushed := state{seconds * seconds * seconds / 24, seconds * seconds / 6, seconds / 2, 1}
	for row := range transition {
		k.mean[row] = dot(transition[row], before.mean)
		// The covariance is symmetric, so its rows serve as its columns.
		product := state{
			dot(transition[row], before.covariance[0]),
			dot(transition[row], before.covariance[1]),
			dot(transition[row], before.covariance[2]),
			dot(transition[row], before.covariance[3]),
		}
		for col := range transition {
			processNoise := push * push * seconds * pushed[row] * pushed[col]
			k.covariance[row][col] = dot(product, transition[col]) + processNoise
		}
	}
}

// correct takes in a bearing, and returns how likely it was.
func (k *kalman) correct(bearing float64, u uncertainty) float64 {
	k.covariance[0][0] += u.process * u.process
	withBearing := k.covariance[0] // This row is the covariance of each part of the state with the bearing.
	surprise := bearing - k.mean[0]
	variance := withBearing[0] + u.measurement*u.measurement
	for row := range withBearing {
		gain := withBearing[row] / variance
		k.mean[row] += gain * surprise
		for col := range withBearing {
			k.covariance[row][col] -= gain * withBearing[col]
		}
	}
	return math.Exp(-surprise*surprise/(2*variance))/math.Sqrt(variance) + leastLikelihood
}
