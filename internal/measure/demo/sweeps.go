package demo

import (
	"fmt"
	"math/rand/v2"
	"time"

	"wwn/internal/measure/sim"
	"wwn/scene"
)

// A sweep visits a square grid of stops, whose size suits the fovea of configs/fixed.toml.
const (
	stopsPerSide   = 9
	degreesPerStop = 0.7
	framesPerStop  = 2 // The thing stays for this many frames, while the board behind it changes.
	framesPerSweep = stopsPerSide * stopsPerSide * framesPerStop
)

// firstFrame is the frame at which the sweeps begin. It leaves the teacher a second to connect.
const firstFrame = sim.Rate

// releaseSeconds is how long the followed thing takes to go from the middle of the fovea to its own path.
const releaseSeconds = 3

// sweepCourse returns the course for the fixed kind of brain, which must be shown
// each thing at each place. It changes the room: the teacher holds each thing
// before the camera and sweeps it over the fovea, and at the end lets the last one go.
func sweepCourse(room *sim.Room) Course {
	plan := sweepPlan{
		things: []*sim.Thing{room.Thing("owl"), room.Thing(followedLabel)},
		sizes:  []scene.Degrees{9.4, 10.6, 10},
	}
	for _, thing := range room.Things {
		thing.Path = plan.pathOf(thing)
	}
	board := sim.NewBoard(sim.UsualSeed)
	board.Path = plan.boardPath
	room.Things = append([]*sim.Thing{board}, room.Things...)

	return Course{
		Opening: fmt.Sprintf("A scripted teacher sweeps the owl and the %s over the fovea for %.0f seconds. "+
			"The picture flickers meanwhile.", followedLabel, sim.TimeOf(plan.endFrame()).Seconds()),
		Closing: "The course is over, and the head follows the " + followedLabel + ".",
		Subject: func(frame int64) (*sim.Thing, bool) {
			thing, _, _ := plan.shownIn(frame)
			return thing, frame >= plan.endFrame()
		},
	}
}

// sweepPlan is the timetable of the sweeps: each thing in turn at the first size, then at the next size, and so on.
type sweepPlan struct {
	things []*sim.Thing
	sizes  []scene.Degrees
}

// endFrame returns the first frame after the sweeps.
func (p sweepPlan) endFrame() int64 {
	return firstFrame + int64(len(p.things)*len(p.sizes)*framesPerSweep)
}

// shownIn returns the thing that the teacher holds up in a frame, or nil if there is none.
func (p sweepPlan) shownIn(frame int64) (thing *sim.Thing, size scene.Degrees, stop int) {
	if frame < firstFrame || frame >= p.endFrame() {
		return nil, 0, 0
	}
	elapsed := int(frame - firstFrame)
	sweep := elapsed / framesPerSweep
	stop = elapsed % framesPerSweep / framesPerStop
	return p.things[sweep%len(p.things)], p.sizes[sweep/len(p.things)], stop
}

// pathOf returns a thing's path under the plan. Until the sweeps end, the thing is either held up
// or out of the room. After that it takes its own path.
func (p sweepPlan) pathOf(thing *sim.Thing) func(time.Duration) sim.Placing {
	ownPath := thing.Path
	return func(t time.Duration) sim.Placing {
		placing := ownPath(t)
		frame := nearestFrame(t)
		if shown, size, stop := p.shownIn(frame); shown == thing {
			return sim.Placing{Bearing: bearingOfStop(stop), Size: size, Roll: placing.Roll, Held: true}
		}
		if frame < p.endFrame() {
			return sim.Placing{}
		}
		if thing.Label == followedLabel {
			sinceEnd := t - sim.TimeOf(p.endFrame())
			share := min(sinceEnd.Seconds()/releaseSeconds, 1)
			placing.Bearing = scene.Pose{}.Plus(share, placing.Bearing)
		}
		return placing
	}
}

// boardPath holds the board behind the thing that is shown, at a new random place and roll at every instant.
func (p sweepPlan) boardPath(t time.Duration) sim.Placing {
	if thing, _, _ := p.shownIn(nearestFrame(t)); thing == nil {
		return sim.Placing{}
	}
	rng := rand.New(rand.NewPCG(uint64(t), 0))
	randomAngle := func(limit float64) scene.Degrees { return scene.Degrees(limit * (2*rng.Float64() - 1)) }
	bearing := scene.Pose{Pan: randomAngle(4), Tilt: randomAngle(4)}
	return sim.Placing{Bearing: bearing, Size: 34, Roll: randomAngle(180), Held: true}
}

func nearestFrame(t time.Duration) int64 { return int64(t.Seconds()*sim.Rate + 0.5) }

// bearingOfStop returns a place on a path that snakes over the fovea.
func bearingOfStop(stop int) scene.Pose {
	column, row := stop%stopsPerSide, stop/stopsPerSide
	if row%2 == 1 {
		column = stopsPerSide - 1 - column
	}
	const middle = stopsPerSide / 2
	return scene.Pose{Pan: degreesPerStop * scene.Degrees(column-middle), Tilt: degreesPerStop * scene.Degrees(row-middle)}
}
