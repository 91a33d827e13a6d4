package dn

// These are the parameters of the amnesic function (section III-F). Ages are counted in firings.
const (
	amnesiaBegins = 20    // The paper's t1 is the age up to which weights are a plain mean.
	amnesiaLevels = 200   // The paper's t2 is the age at which amnesia has risen to its plateau.
	amnesiaHeight = 2     // The paper's c is the height of that plateau.
	amnesiaSpan   = 10000 // The paper's r is about how many firings an old neuron remembers.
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
