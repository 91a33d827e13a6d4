package sim

import (
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"wwn/scene"
)

const (
	grain = 3 // the most that noise adds to or takes from a pixel
	// An exposure is the mean of instants that are this many pixels of movement apart, up to mostInstants.
	instantsApart = 2.5
	mostInstants  = 8
)

// sensor turns the light of an exposure into a frame.
type sensor struct {
	noise   []int8
	instant scene.Frame
	sums    []uint16
}

func newSensor(h Hardware) *sensor {
	s, dice := &sensor{noise: make([]int8, 2*h.Width*h.Height)}, rand.New(rand.NewPCG(1, 1))
	for i := range s.noise {
		s.noise[i] = int8(dice.IntN(grain+1) - dice.IntN(grain+1))
	}
	return s
}

// expose fills f with the room as it moves from one view to another.
func (s *sensor) expose(f *scene.Frame, room *Room, from, to shot) {
	n := min(1+int(from.movement(to, room)/instantsApart), mostInstants)
	instant := func(i int) shot {
		v, share := from, (float64(i)+0.5)/float64(n)
		v.pose, v.at = from.pose.Plus(share, to.pose.Minus(from.pose)), from.at+time.Duration(share*float64(to.at-from.at))
		return v
	}
	instant(n/2).render(f, room) // colour is too coarse for its blur to matter
	s.sums = slices.Grow(s.sums[:0], len(f.Y))[:len(f.Y)]
	clear(s.sums)
	for i := range n {
		seen := f
		if i != n/2 {
			seen = &s.instant
			instant(i).renderLuma(seen, room)
		}
		for j, v := range seen.Y[:len(s.sums)] {
			s.sums[j] += uint16(v)
		}
	}
	gain := brightness(from.at)
	each, noise := int(gain/float64(n)*one), s.noise[f.Number*7919%int64(len(f.Y)):][:len(f.Y)]
	for i, sum := range s.sums {
		f.Y[i] = byte(min(max(int(sum)*each>>16+int(noise[i]), 0), 255))
	}
	each = int(gain * one)
	for _, plane := range [...][]byte{f.Cb, f.Cr} {
		for i, v := range plane {
			plane[i] = byte(min(max((int(v)-128)*each>>16+128, 0), 255))
		}
	}
}

// brightness is the gain of an automatic exposure that hunts, and now and then jumps.
func brightness(at time.Duration) float64 {
	const hunt, jump, jumpEvery = 0.1, -0.2, 7 * time.Second
	return 1 + hunt*math.Sin(at.Seconds()/1.3) + jump*float64(at/jumpEvery%2)
}

// movement returns the most pixels that the wall or a thing in view moves between two views.
func (s shot) movement(to shot, room *Room) float64 {
	centre := to.lens.Project(to.pose, s.pose)
	most := math.Hypot((centre.X-0.5)*float64(s.width), (centre.Y-0.5)*float64(s.height))
	for _, thing := range room.Things {
		// What moves further than its own size has been put somewhere else, and leaves no streak.
		if a, b := s.place(thing), to.place(thing); math.Hypot(a.x-b.x, a.y-b.y) < min(a.side, b.side)/2 {
			most = max(most, math.Hypot(a.x-b.x, a.y-b.y))
		}
	}
	return most
}
