package demo

import (
	"fmt"
	"math/rand/v2"
	"time"

	"wwn/internal/measure/sim"
	"wwn/scene"
)

// A sweep suits the fovea of configs/fixed.toml.
const (
	stops      = 9   // along each side of a sweep
	stride     = 0.7 // degrees between them
	framesEach = 2   // at a stop, while the board behind changes
	sweepLong  = stops * stops * framesEach
	firstFrame = sim.Rate // by which the teacher has connected
)

// sweeps returns the course for the fixed kind of brain, which must be shown
// each thing at each place. It changes the room: the teacher holds each thing
// before the camera and sweeps it over the fovea, and at the end lets the last one go.
func sweeps(room *sim.Room) Course {
	taught, sizes := []*sim.Thing{room.Thing("owl"), room.Thing(star)}, []scene.Degrees{9.4, 10.6, 10}
	end := firstFrame + int64(len(taught)*len(sizes)*sweepLong)
	subject := func(frame int64) (thing *sim.Thing, size scene.Degrees, stop int) {
		if frame < firstFrame || frame >= end {
			return nil, 0, 0
		}
		sweep, step := int(frame-firstFrame)/sweepLong, int(frame-firstFrame)%sweepLong
		return taught[sweep%len(taught)], sizes[sweep/len(taught)], step / framesEach
	}
	frameAt := func(t time.Duration) int64 { return int64(t.Seconds()*sim.Rate + 0.5) }

	for _, thing := range room.Things {
		free := thing.Path
		thing.Path = func(t time.Duration) sim.Placing {
			p := free(t)
			if shown, size, stop := subject(frameAt(t)); shown == thing {
				return sim.Placing{Bearing: stopAt(stop), Size: size, Roll: p.Roll, Held: true}
			}
			if frameAt(t) < end {
				return sim.Placing{}
			}
			if thing.Label == star { // from the middle of the fovea to its own path
				const parting = 3 // seconds
				p.Bearing = scene.Pose{}.Plus(min((t-sim.TimeOf(end)).Seconds()/parting, 1), p.Bearing)
			}
			return p
		}
	}
	board := sim.NewBoard(sim.UsualSeed)
	board.Path = func(t time.Duration) sim.Placing {
		if thing, _, _ := subject(frameAt(t)); thing == nil {
			return sim.Placing{}
		}
		dice := rand.New(rand.NewPCG(uint64(t), 0))
		jolt := func(most float64) scene.Degrees { return scene.Degrees(most * (2*dice.Float64() - 1)) }
		return sim.Placing{Bearing: scene.Pose{Pan: jolt(4), Tilt: jolt(4)}, Size: 34, Roll: jolt(180), Held: true}
	}
	room.Things = append([]*sim.Thing{board}, room.Things...)

	return Course{
		Opening: fmt.Sprintf("A scripted teacher sweeps the owl and the %s over the fovea for %.0f seconds. The picture flickers meanwhile.", star, sim.TimeOf(end).Seconds()),
		Closing: "The course is over, and the head follows the " + star + ".",
		Subject: func(frame int64) (*sim.Thing, bool) {
			thing, _, _ := subject(frame)
			return thing, frame >= end
		},
	}
}

// stopAt returns a place on a path that snakes over the fovea.
func stopAt(stop int) scene.Pose {
	col, row := stop%stops, stop/stops
	if row%2 == 1 {
		col = stops - 1 - col
	}
	return scene.Pose{Pan: stride * scene.Degrees(col-stops/2), Tilt: stride * scene.Degrees(row-stops/2)}
}
