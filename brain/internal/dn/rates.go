package dn

import (
	"math"
	"time"
)

// RateOver returns the learning rate for one step of a running mean that remembers about the last so many seconds.
func RateOver(step time.Duration, seconds float64) float32 {
	return float32(1 - math.Exp(-step.Seconds()/seconds))
}

// Sigmoid turns log-odds into a probability.
func Sigmoid(logOdds float32) float32 { return float32(1 / (1 + math.Exp(-float64(logOdds)))) }
