package dn

// The amnesic function's parameters (section III-F).
const (
	amnesiaBegins = 20    // t1: the age up to which weights are a plain mean
	amnesiaLevels = 200   // t2: the age at which amnesia has risen to its plateau
	amnesiaHeight = 2     // c
	amnesiaSpan   = 10000 // r: an old neuron remembers about this many firings
)

// Rate returns w2(n), the learning rate of a neuron that fires for the n-th
// time. The retention rate is 1 - Rate, so the first firing replaces the weights.
func Rate(n int) float32 {
	var amnesia float32
	switch {
	case n > amnesiaLevels:
		amnesia = amnesiaHeight + float32(n-amnesiaLevels)/amnesiaSpan
	case n > amnesiaBegins:
		amnesia = amnesiaHeight * float32(n-amnesiaBegins) / (amnesiaLevels - amnesiaBegins)
	}
	return (1 + amnesia) / float32(n)
}
