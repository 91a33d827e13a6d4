package sim

import (
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"wwn/scene"
)

// mostNoise is the most grey levels that noise adds to or takes from a pixel.
const mostNoise = 3

// Motion blur is the mean of views sampled over the exposure. More samples are smoother, and slower to draw.
const (
	pixelsPerSample = 2.5 // A sample is added for each of this many pixels of movement.
	mostSamples     = 8
)

// sensor turns the light of an exposure into a frame.
type sensor struct {
	noise    []int8      // The noise is two frames long, and each frame uses a different stretch of it.
	sample   scene.Frame // Each sample but the middle one is drawn here.
	lumaSums []uint16    // Each pixel's luma is summed here over the samples.
}

func newSensor(h Hardware) *sensor {
	rng := rand.New(rand.NewPCG(1, 1))
	noise := make([]int8, 2*h.Width*h.Height)
	for i := range noise {
		noise[i] = int8(rng.IntN(mostNoise+1) - rng.IntN(mostNoise+1))
	}
	return &sensor{noise: noise}
}

// expose fills f with the room as it moves from one view to another.
func (s *sensor) expose(f *scene.Frame, room *Room, from, to view) {
	samples := min(1+int(from.movement(to, room)/pixelsPerSample), mostSamples)
	s.sumSamples(f, room, from, to, samples)
	gain := exposureGain(from.at)
	s.writeLuma(f, gain/float64(samples))
	scaleChroma(f, gain)
}

// sumSamples adds up the luma of views spread over the exposure. It leaves the middle view in f,
// whose colour serves for all of them because colour is too coarse for its blur to matter.
func (s *sensor) sumSamples(f *scene.Frame, room *Room, from, to view, samples int) {
	sampleView := func(i int) view { return from.towards(to, (float64(i)+0.5)/float64(samples)) }
	middle := samples / 2
	sampleView(middle).render(f, room)
	s.lumaSums = slices.Grow(s.lumaSums[:0], len(f.Y))[:len(f.Y)]
	clear(s.lumaSums)
	for i := range samples {
		drawn := f
		if i != middle {
			drawn = &s.sample
			sampleView(i).renderLuma(drawn, room)
		}
		for pixel, luma := range drawn.Y[:len(s.lumaSums)] {
			s.lumaSums[pixel] += uint16(luma)
		}
	}
}

// writeLuma sets the frame's luma to the scaled sums, plus noise.
func (s *sensor) writeLuma(f *scene.Frame, scale float64) {
	const noiseStride = 7919 // Each frame's noise starts this many pixels on from the last frame's.
	start := f.Number * noiseStride % int64(len(f.Y))
	noise := s.noise[start:][:len(f.Y)]
	fixedScale := int(scale * fixedOne)
	for i, sum := range s.lumaSums {
		luma := (int(sum) * fixedScale) >> 16
		f.Y[i] = clampToByte(luma + int(noise[i]))
	}
}

// scaleChroma multiplies each colour sample's distance from grey by a gain.
func scaleChroma(f *scene.Frame, gain float64) {
	const grey = 128
	fixedGain := int(gain * fixedOne)
	for _, plane := range [...][]byte{f.Cb, f.Cr} {
		for i, chroma := range plane {
			fromGrey := ((int(chroma) - grey) * fixedGain) >> 16
			plane[i] = clampToByte(grey + fromGrey)
		}
	}
}

func clampToByte(value int) byte { return byte(min(max(value, 0), 255)) }

// exposureGain is the gain of an automatic exposure that hunts, and now and then jumps.
func exposureGain(at time.Duration) float64 {
	const (
		hunt             = 0.1  // The gain swings smoothly by this much each way.
		secondsPerRadian = 1.3  // One whole swing takes about eight seconds.
		jump             = -0.2 // The gain changes by this much in every other period of jumpEvery.
		jumpEvery        = 7 * time.Second
	)
	swing := math.Sin(at.Seconds() / secondsPerRadian)
	jumped := float64(at / jumpEvery % 2)
	return 1 + hunt*swing + jump*jumped
}

// towards returns the view that is a share of the way, in pose and in time, from this one to another.
func (v view) towards(to view, share float64) view {
	v.pose = v.pose.Plus(share, to.pose.Minus(v.pose))
	v.at += time.Duration(share * float64(to.at-v.at))
	return v
}

// movement returns the most pixels that the wall or a thing in view moves between two views.
func (v view) movement(to view, room *Room) float64 {
	centre := to.lens.Project(to.pose, v.pose)
	most := math.Hypot((centre.X-0.5)*float64(v.width), (centre.Y-0.5)*float64(v.height))
	for _, thing := range room.Things {
		before, after := v.project(thing), to.project(thing)
		distance := math.Hypot(before.x-after.x, before.y-after.y)
		// A thing that moves by half its size or more has been put somewhere else, and leaves no streak.
		if distance < min(before.side, after.side)/2 {
			most = max(most, distance)
		}
	}
	return most
}
