package main

import (
	"context"
	"fmt"
	"log/slog"

	"wwn/brain"
	"wwn/configs"
	"wwn/effectors"
	"wwn/internal/demo"
	"wwn/internal/sim"
	"wwn/teacher/session"
)

type demoCommand struct{ liveFlags }

func (c *demoCommand) Run(ctx context.Context) error {
	s := configs.Defaults()
	s.ID = "demo"
	if err := c.apply(&s); err != nil {
		return err
	}
	// A real robot's settings file may be tried here, so neither its hardware nor its brain is touched.
	s.Camera.Source, s.Head.Kind, s.Brain.File = sim.Source, effectors.Simulated, c.Brain
	room := sim.NewRoom(sim.UsualSeed)
	course := demo.OneBox(room)
	if s.Brain.Kind == brain.Fixed {
		course = demo.Sweeps(room)
	}
	return live(ctx, s, func() *sim.Room { return room }, func(ctx context.Context, broker session.Address, rig *sim.Rig) {
		fmt.Printf("\n%s\n", course.Opening)
		if err := course.Give(ctx, broker, s.ID, rig); err == nil {
			fmt.Printf("%s Ctrl-C stops it.\n", course.Closing)
		} else if ctx.Err() == nil {
			slog.Warn("the scripted teacher gave up", "cause", err)
		}
	})
}
