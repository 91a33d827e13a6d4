// Package dn is the Developmental Network that both kinds of Y are made of: the
// blend of bottom-up and top-down, top-k competition, the life of a neuron, and
// the motor ends. Sections and equations are those of the WWN-7 paper.
package dn

// Blend is equation 3: a neuron's pre-response, from its bottom-up and top-down matches.
func Blend(alpha, bottomUp, topDown float32) float32 {
	return (1-alpha)*bottomUp + alpha*topDown
}

// TopDown gives the three motors a third each of the top-down match (section IV-C).
func TopDown(tm, lm, sm float32) float32 { return (tm + lm + sm) / 3 }
