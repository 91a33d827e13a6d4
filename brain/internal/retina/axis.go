package retina

import "wwn/brain/internal/vec"

// mostTaps bounds the pixels that a sample reads along each axis. A wider filter takes every second or third, which is ample against noise.
const mostTaps = 8

// Places along an axis are in fixed point, counting pixels by their centres.
const (
	fraction = 20
	pixel    = 1 << fraction
)

// axis places samples along one side of a plane, and holds the filter of each.
type axis struct {
	start, step, radius int64
	size                int
	first, last         int // of the pixels under any sample
	filters             []filter
}

type filter struct {
	taps  [mostTaps]vec.Tap
	count int
}

// lay spreads samples over a stretch of a side that has size pixels.
func (a *axis) lay(start, length float64, samples, size int) {
	step := length / float64(samples)
	a.start, a.step, a.radius, a.size = int64((start+step/2-0.5)*pixel), int64(step*pixel), int64(max(step, 1)*pixel), size
	a.filters = vec.Sized(a.filters, samples)
	_, a.first, _ = a.reach(0)
	_, _, a.last = a.reach(samples - 1)
}

// reach returns where sample i is centred, and the first and last pixel under it.
func (a *axis) reach(i int) (centre int64, first, last int) {
	centre = min(max(a.start+int64(i)*a.step, 0), int64(a.size-1)*pixel)
	return centre, max(int((centre-a.radius)>>fraction)+1, 0), min(int((centre+a.radius-1)>>fraction), a.size-1)
}

// weigh makes the filters, for pixels that lie stride apart from pixel origin on.
func (a *axis) weigh(origin, stride int, gain float32) {
	for i := range a.filters {
		f := &a.filters[i]
		centre, first, last := a.reach(i)
		skip, count, sum := 1, 0, int64(0)
		if last-first >= mostTaps {
			skip = (last-first)/mostTaps + 1
			first += (last - first) % skip / 2
		}
		for p := first; p <= last; p, count = p+skip, count+1 {
			off := int64(p)*pixel - centre
			weight := a.radius - max(off, -off)
			f.taps[count%mostTaps], sum = vec.Tap{Offset: int32((p - origin) * stride), Weight: float32(weight)}, sum+weight
		}
		scale := gain / float32(sum)
		for t := range f.taps[:count] {
			f.taps[t].Weight *= scale
		}
		f.count = count
	}
}

func (a *axis) filter(i int) []vec.Tap { return a.filters[i].taps[:a.filters[i].count] }
