package calibrate

import (
	"math"
	"time"

	"wwn/agent/gaze"
	"wwn/scene"
)

// trace is one axis's orders, and the picture's shift along the line that it moved on.
type trace struct{ orders, shifts []sample }

// fit is how well a model of a servo explains a trace.
type fit struct {
	slack       scene.Degrees
	gain        float64 // fractions of the frame in a degree
	unexplained float64 // share of the shifts' variance
}

func (t trace) fit(latency, lag float64, slack scene.Degrees) fit {
	servo, orders, delay := gaze.Servo{Lag: lag, Slack: slack}, t.orders, time.Duration(latency*float64(time.Second))
	var a, s, aa, as, ss float64
	for _, shift := range t.shifts {
		for ; len(orders) > 0 && orders[0].at <= shift.at-delay; orders = orders[1:] {
			servo.Order(orders[0].at, scene.Degrees(orders[0].value))
		}
		angle := float64(servo.At(shift.at - delay))
		a, s, aa, as, ss = a+angle, s+shift.value, aa+angle*angle, as+angle*shift.value, ss+shift.value*shift.value
	}
	n := float64(len(t.shifts))
	aa, as, ss = aa-a*a/n+1e-12, as-a*s/n, ss-s*s/n+1e-12
	return fit{slack, as / aa, 1 - as*as/(aa*ss)}
}

// lowest returns where a function is lowest among evenly spaced values from one end to the other.
func lowest(from, to, step float64, cost func(float64) float64) (at float64) {
	least := math.Inf(1)
	for v := from; v <= to+step/2; v += step {
		if c := cost(v); c < least {
			at, least = v, c
		}
	}
	return at
}

// fitAll returns the timing that suits all the traces best, and each one's fit under it.
func fitAll(traces []trace) (latency, lag float64, fits []fit) {
	lag, fits = gaze.Guess.Lag, make([]fit, len(traces))
	cost := func(latency, lag float64) (sum float64) {
		for i, t := range traces {
			sum += t.fit(max(latency, 0), lag, fits[i].slack).unexplained
		}
		return sum
	}
	// Latency and lag trade against each other, while their sum is sharp, so each is searched with that held.
	total := lowest(0, gaze.LongestLatency+lag, 0.01, func(v float64) float64 { return cost(v-lag, lag) })
	for range 2 {
		for i, t := range traces {
			fits[i].slack = scene.Degrees(lowest(0, float64(gaze.MostSlack), 0.1, func(v float64) float64 {
				return t.fit(max(total-lag, 0), lag, scene.Degrees(v)).unexplained
			}))
		}
		lag = lowest(0.01, 0.2, 0.005, func(v float64) float64 { return cost(total-v, v) })
		total = lowest(total-0.02, total+0.02, 0.001, func(v float64) float64 { return cost(v-lag, lag) })
	}
	latency = max(total-lag, 0)
	for i, t := range traces {
		fits[i] = t.fit(latency, lag, fits[i].slack)
	}
	return latency, lag, fits
}
