package retina

import (
	"math"

	"wwn/brain/internal/vec"
)

// mostTaps bounds the pixels that a sample reads along each axis.
// A wider filter takes every second or third pixel, which is ample against noise.
const mostTaps = 8

// Places along an axis are in fixed point, counting pixels by their centres.
const (
	fractionBits = 20
	onePixel     = 1 << fractionBits
)

// axis places samples along one side of a plane, and holds the filter of each.
type axis struct {
	placement
	// first and last are the outermost pixels under any sample.
	first, last int
	// filters has room for each sample's taps, of which so many are in use.
	filters [][mostTaps]vec.Tap
	taps    int
	// made is what the filters were last made for.
	made filtering
}

// placement is where the samples are.
type placement struct {
	// start is the first sample's centre, step the distance between samples, and radius
	// half the width of a filter. All three are in fixed point.
	start, step, radius int64
	// size is the number of pixels along the side.
	size int
}

// filtering is all that the filters depend on.
type filtering struct {
	placement
	samples, origin, stride int
	gain                    float32
}

// placeSamples spreads samples over a stretch of a side that has size pixels.
func (a *axis) placeSamples(start, length float64, samples, size int) {
	step := length / float64(samples)
	a.start = int64((start + step/2 - 0.5) * onePixel)
	a.step = int64(step * onePixel)
	a.radius = int64(max(step, 1) * onePixel)
	a.size = size
	a.filters = vec.Sized(a.filters, samples)
	_, a.first, _ = a.support(0)
	_, _, a.last = a.support(samples - 1)
}

// support returns where sample i is centred, and the first and last pixel under it.
func (a *axis) support(i int) (centre int64, first, last int) {
	centre = min(max(a.start+int64(i)*a.step, 0), int64(a.size-1)*onePixel)
	first = max(int((centre-a.radius)>>fractionBits)+1, 0)
	last = min(int((centre+a.radius-1)>>fractionBits), a.size-1)
	return centre, first, last
}

// makeFilters gives each sample a triangle filter whose weights add up to gain.
// In the memory that is filtered, pixels lie stride apart from pixel origin on.
func (a *axis) makeFilters(origin, stride int, gain float32) {
	wanted := filtering{a.placement, len(a.filters), origin, stride, gain}
	if wanted == a.made { // Cb and Cr share theirs, as do the strips of a picture.
		return
	}
	a.made = wanted
	// Every filter has as many taps as the widest, since a loop of steady length is quicker.
	widest := int((2*a.radius + onePixel - 1) >> fractionBits)
	skip := (widest-1)/mostTaps + 1
	a.taps = (widest-1)/skip + 1
	radius := float32(a.radius)
	for i := range a.filters {
		centre, first, last := a.support(i)
		if skip > 1 {
			first += (last - first) % skip / 2
		}
		taps, fromCentre := a.filters[i][:a.taps], float32(int64(first)*onePixel-centre)
		var sum float32
		for tap := range taps {
			pixel := first + tap*skip
			weight := radius - vec.Abs(fromCentre)
			// A tap past the last pixel reads that one, and has no weight.
			weight = math.Float32frombits(math.Float32bits(weight) &^ uint32((last-pixel)>>31))
			taps[tap] = vec.Tap{Offset: int32((min(pixel, last) - origin) * stride), Weight: weight}
			sum += weight
			fromCentre += float32(skip * onePixel)
		}
		scale := gain / sum
		for tap := range taps {
			taps[tap].Weight *= scale
		}
	}
}

// filter returns the taps of sample i.
func (a *axis) filter(i int) []vec.Tap { return a.filters[i][:a.taps] }
