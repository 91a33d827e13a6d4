package calibrate

import (
	"math"
	"time"

	"wwn/agent/gaze"
	"wwn/scene"
)

// trace is one axis's orders, and the picture's shift along the line that it moved on.
type trace struct {
	orders, shifts []sample
	// pictureAxis is 0 if the picture moved across, and 1 if it moved down.
	pictureAxis int
}

// fit is how well a model of a servo explains a trace.
type fit struct {
	slack scene.Degrees
	// gain is the picture's shift for a degree, as a fraction of the frame.
	gain float64
	// unexplained is the share of the shifts' variance that the model leaves over.
	unexplained float64
}

// fit plays the orders to a model of a servo, and regresses the shifts on the angles that it gives.
func (t trace) fit(latency, lag float64, slack scene.Degrees) fit {
	servo := gaze.Servo{Lag: lag, Slack: slack}
	delay := time.Duration(latency * float64(time.Second))
	orders := t.orders
	var angleSum, shiftSum, angleSquares, shiftSquares, products float64
	for _, shift := range t.shifts {
		exposed := shift.at - delay
		for len(orders) > 0 && orders[0].at <= exposed {
			servo.Order(orders[0].at, scene.Degrees(orders[0].value))
			orders = orders[1:]
		}
		angle := float64(servo.At(exposed))
		angleSum += angle
		shiftSum += shift.value
		angleSquares += angle * angle
		shiftSquares += shift.value * shift.value
		products += angle * shift.value
	}
	const leastVariance = 1e-12
	count := float64(len(t.shifts))
	// The variances and the covariance are not divided by count, since it would cancel out.
	angleVariance := angleSquares - angleSum*angleSum/count + leastVariance
	shiftVariance := shiftSquares - shiftSum*shiftSum/count + leastVariance
	covariance := products - angleSum*shiftSum/count
	return fit{
		slack:       slack,
		gain:        covariance / angleVariance,
		unexplained: 1 - covariance*covariance/(angleVariance*shiftVariance),
	}
}

// argMin returns where a function is lowest among evenly spaced values from one end to the other.
func argMin(from, to, step float64, costOf func(float64) float64) (best float64) {
	least := math.Inf(1)
	for value := from; value <= to+step/2; value += step {
		cost := costOf(value)
		if cost < least {
			best, least = value, cost
		}
	}
	return best
}

// These constants lay out the values that fitAll tries. Smaller steps and wider ranges take longer.
const (
	// coarseStep is the seconds between the first tries at latency and lag together.
	coarseStep = 0.01
	// fineStep is the seconds between later tries, which go fineReach seconds either way.
	fineStep, fineReach = 0.001, 0.02
	// lagStep is the seconds between tries at the lag, from leastLag to mostLag.
	lagStep, leastLag, mostLag = 0.005, 0.01, 0.2
	// slackStep is the degrees between tries at the slack.
	slackStep = 0.1
	// refinements is the number of times that slack, lag and latency are refined in turn.
	refinements = 2
)

// fitAll returns the timing that suits all the traces best, and each one's fit under it.
func fitAll(traces []trace) (latency, lag float64, fits []fit) {
	lag = gaze.Guess.Lag
	fits = make([]fit, len(traces))
	cost := func(latency, lag float64) (sum float64) {
		for i, t := range traces {
			sum += t.fit(max(latency, 0), lag, fits[i].slack).unexplained
		}
		return sum
	}
	// Latency and lag trade against each other, while their total is sharp.
	// So the search is over the total, and over the lag with the total held.
	costOfTotal := func(total float64) float64 { return cost(total-lag, lag) }
	total := argMin(0, gaze.LongestLatency+lag, coarseStep, costOfTotal)
	for range refinements {
		for i, t := range traces {
			fits[i].slack = t.bestSlack(max(total-lag, 0), lag)
		}
		lag = argMin(leastLag, mostLag, lagStep, func(lag float64) float64 { return cost(total-lag, lag) })
		total = argMin(total-fineReach, total+fineReach, fineStep, costOfTotal)
	}
	latency = max(total-lag, 0)
	for i, t := range traces {
		fits[i] = t.fit(latency, lag, fits[i].slack)
	}
	return latency, lag, fits
}

// bestSlack returns the slack that explains a trace best under the given timing.
func (t trace) bestSlack(latency, lag float64) scene.Degrees {
	cost := func(slack float64) float64 { return t.fit(latency, lag, scene.Degrees(slack)).unexplained }
	return scene.Degrees(argMin(0, float64(gaze.MostSlack), slackStep, cost))
}
