// Package bench times the robot's step on this machine, on frames of the simulated room.
package bench

import (
	"context"
	"time"

	"wwn/agent"
	"wwn/agent/gaze"
	"wwn/agent/store"
	"wwn/brain"
	"wwn/internal/sim"
	"wwn/scene"
	"wwn/teacher/protocol"
)

// Following returns the mean time of a step that follows one thing in frames of the given size.
func Following(ctx context.Context, width, height int) (time.Duration, error) {
	const frames = 20
	memory, err := store.Newborn(brain.Defaults())
	if err != nil {
		return 0, err
	}
	room, a, f := sim.NewRoom(sim.UsualSeed), agent.New(memory, gaze.Headless(), 0), &scene.Frame{}
	rig := sim.NewRig(room, sim.Usual(width, height), sim.Unpaced)
	var total time.Duration
	for n := 0; n <= frames && err == nil; n++ {
		if err = rig.Read(ctx, f); err != nil {
			break
		}
		began := time.Now()
		if f = a.Receive(f); n == 0 {
			box, _, _ := rig.Truth(room.Thing("fish"), 0)
			_, err = a.Hear(protocol.Lesson{Label: "fish", Box: &box})
			continue
		}
		_, err = a.Act()
		total += time.Since(began)
	}
	return total / frames, err
}
