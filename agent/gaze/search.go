package gaze

import (
	"cmp"
	"math"
	"slices"
	"time"

	"wwn/scene"
)

const (
	// holdFor is how long a lost thing is waited for: most losses are a hand or a blur.
	holdFor = 700 * time.Millisecond
	// A lost thing that was moving is looked for where it would be after coastFor, up to half a picture on, for glanceFor.
	coastFor  = 0.8 // seconds
	glanceFor = 1500 * time.Millisecond
	// dwell is how long a scan shows the brain a still picture at each stop.
	dwell = 500 * time.Millisecond
	// stopsApart is the share of the picture between stops, so that a thing on the edge at one is whole at the next.
	stopsApart = 0.6
	// scanSpeed is gentler than the head's limit, since there is no hurry.
	scanSpeed scene.Degrees = 120 // a second
	// limitMargin is how far a search keeps from the ends of the travel, where a servo whose
	// horn is a tooth out would be held against its stop. More would hide the edges of the room.
	limitMargin scene.Degrees = 5
)

// search is the looking for a thing that is not in view: hold, look where it was heading, scan the room, go home.
type search struct {
	due bool
	// lost counts only time with frames in it, so that a camera's outage skips nothing.
	lost, dwelt time.Duration
	stops       []scene.Pose // yet to be visited in this pass
}

// Hunt makes Seek scan the room, although nothing has been lost.
func (g *Gaze) Hunt() {
	g.pursuit.tracking, g.search = false, search{due: true, lost: holdFor + glanceFor}
}

// Seek takes the next step of the search for a target that is not in the newest frame, if one is due.
func (g *Gaze) Seek(lens scene.Lens) error {
	s := &g.search
	s.lost += g.period
	view := lens.Spans(scene.Whole)
	switch scanned := s.lost - holdFor - glanceFor; {
	case !s.due || s.lost < holdFor:
		return g.Stay()
	case scanned < 0:
		bearing, rate := g.pursuit.track.ahead(0)
		seconds := min(coastFor, float64(view.Tilt/2/rate.Length()))
		return g.glide(g.nearestSearched(bearing.Plus(seconds, rate)))
	case scanned.Seconds() < g.head.Settings().Search:
		return g.scan(view)
	}
	s.due = g.head.Pose() != g.head.Nearest(scene.Pose{})
	return g.glide(scene.Pose{})
}

func (g *Gaze) glide(to scene.Pose) error {
	here := g.head.Pose()
	if way, step := g.head.Nearest(to).Minus(here), scanSpeed*scene.Degrees(g.period.Seconds()); way.Length() > step {
		to = here.Plus(float64(step/way.Length()), way)
	}
	return g.Point(to)
}

// scan visits the stops that cover the head's travel, each time the nearest that is left.
func (g *Gaze) scan(view scene.Pose) error {
	s, here := &g.search, g.head.Pose()
	if len(s.stops) > 0 && s.stops[0].Minus(here).Length() < 0.01 {
		if s.dwelt += g.period; s.dwelt < dwell+g.calibration.Delay() {
			return g.Stay()
		}
		s.stops, s.dwelt = s.stops[1:], 0
	} else if len(s.stops) > 0 {
		return g.glide(s.stops[0])
	}
	if len(s.stops) == 0 {
		s.stops = g.stops(view)
	}
	// A step in tilt counts double, since things are more often beside where they were than above.
	far := func(p scene.Pose) scene.Degrees { return abs(p.Pan-here.Pan) + 2*abs(p.Tilt-here.Tilt) }
	slices.SortStableFunc(s.stops, func(a, b scene.Pose) int { return cmp.Compare(far(a), far(b)) })
	return g.glide(s.stops[0])
}

// searchRange returns the least and the most angle of each axis that a search may use.
func (g *Gaze) searchRange() (least, most [2]scene.Degrees) {
	least = g.head.Nearest(scene.Pose{Pan: -360, Tilt: -360}).Axes()
	most = g.head.Nearest(scene.Pose{Pan: 360, Tilt: 360}).Axes()
	for axis := range least {
		margin := min(limitMargin, (most[axis]-least[axis])/2)
		least[axis] += margin
		most[axis] -= margin
	}
	return least, most
}

// nearestSearched returns the pose within the search's range that is nearest to p.
func (g *Gaze) nearestSearched(p scene.Pose) scene.Pose {
	least, most := g.searchRange()
	return scene.PoseBy(func(axis int) scene.Degrees { return min(max(p.Axes()[axis], least[axis]), most[axis]) })
}

func (g *Gaze) stops(view scene.Pose) (stops []scene.Pose) {
	least, most := g.searchRange()
	var angles [2][]scene.Degrees
	for i := range angles {
		steps := math.Ceil(float64((most[i] - least[i]) / (stopsApart * view.Axes()[i])))
		for step := range int(steps) + 1 {
			angles[i] = append(angles[i], least[i]+(most[i]-least[i])*scene.Degrees(float64(step)/max(steps, 1)))
		}
	}
	for _, tilt := range angles[1] {
		for _, pan := range angles[0] {
			stops = append(stops, scene.Pose{Pan: pan, Tilt: tilt})
		}
	}
	return stops
}
