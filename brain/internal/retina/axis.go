package retina

import "wwn/brain/internal/vec"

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
	// start is the first sample's centre, step the distance between samples, and radius
	// half the width of a filter. All three are in fixed point.
	start, step, radius int64
	// size is the number of pixels along the side.
	size int
	// first and last are the outermost pixels under any sample.
	first, last int
	filters     []filter
}

// filter is the taps of one sample, of which the first count are in use.
type filter struct {
	taps  [mostTaps]vec.Tap
	count int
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
	for i := range a.filters {
		f := &a.filters[i]
		centre, first, last := a.support(i)
		skip := 1
		if last-first >= mostTaps {
			skip = (last-first)/mostTaps + 1
			first += (last - first) % skip / 2
		}
		var count int
		var sum int64
		for pixel := first; pixel <= last; pixel += skip {
			fromCentre := int64(pixel)*onePixel - centre
			weight := a.radius - max(fromCentre, -fromCentre)
			f.taps[count%mostTaps] = vec.Tap{Offset: int32((pixel - origin) * stride), Weight: float32(weight)}
			sum += weight
			count++
		}
		scale := gain / float32(sum)
		for tap := range f.taps[:count] {
			f.taps[tap].Weight *= scale
		}
		f.count = count
	}
}

// filter returns the taps of sample i.
func (a *axis) filter(i int) []vec.Tap { return a.filters[i].taps[:a.filters[i].count] }
