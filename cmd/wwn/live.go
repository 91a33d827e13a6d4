package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"

	"wwn/agent"
	"wwn/agent/store"
	"wwn/configs"
	"wwn/effectors"
	"wwn/internal/demo"
	"wwn/internal/listen"
	"wwn/internal/sim"
	"wwn/sensors"
	"wwn/teacher/broker"
	"wwn/teacher/link"
	"wwn/teacher/session"
)

// live wires up a robot with its broker and page, and runs it until the context ends.
// In a demo a scripted teacher gives the first lessons.
func live(ctx context.Context, s configs.Settings, isDemo bool) error {
	if err := s.Check(); err != nil {
		return err
	}
	if s.Head.Kind == effectors.Simulated && s.Camera.Source != sensors.Simulated {
		return errors.New("the sim head carries only the sim camera: use --camera sim, or --head none")
	}
	file, memory, err := openBrain(s.Brain, false)
	if err != nil {
		return err
	}
	if file != nil {
		defer file.Close()
	}
	door, err := openDoor(ctx, s.ID, s.Teacher, isDemo)
	if err != nil {
		return err
	}

	t, teachers, shown := s.Teacher, s.Teacher.Broker, s.Teacher.Broker
	if door.broker != nil { // where roles keep pictures and the owner's commands safe
		own, err := broker.Serve(door.broker, s.ID, door.gate)
		if err != nil {
			return fmt.Errorf("starting the broker: %w", err)
		}
		defer own.Close()
		t.Broker, t.SharePictures, t.AllowOwner = own.Robot, true, true
		teachers, shown = own.Page, session.Address(listen.Reachable(door.broker.Addr().String())[0])
	}
	teacher, err := link.New(link.Terms{
		Broker: t.Broker, ID: s.ID, Pictures: t.SharePictures, OwnerCommands: t.AllowOwner,
		HomeAssistant: s.HomeAssistant.Discovery, Snapshots: s.HomeAssistant.Discovery && s.HomeAssistant.Picture,
	})
	if err != nil {
		return err
	}
	defer door.servePage(ctx, teachers, t.Hosts)() //nolint:errcheck // nothing is left to do about it

	feed, script := sensors.NewFeed(s.Camera), func() {}
	var servos effectors.Servos
	if s.Camera.Source == sensors.Simulated {
		room := sim.NewRoom(sim.UsualSeed)
		var course demo.Course
		if isDemo {
			course = demo.For(memory.Brain.Kind(), room)
		}
		rig := sim.NewRig(room, s.Camera.Width, s.Camera.Height, sim.RealTime)
		if feed = rig; s.Head.Kind == effectors.Simulated {
			servos = rig
		}
		if isDemo {
			script = func() { narrate(ctx, course, func() error { return course.Give(ctx, teachers, s.ID, rig) }) }
		}
	}
	head, kind := effectors.NewHead(s.Head, servos), memory.Brain.Kind()
	robot := &agent.Robot{
		Agent: agent.New(memory, s.Camera, head, agent.KeepFrames), Camera: sensors.NewCamera(feed), Head: head,
		Link: teacher, File: file, Birth: s.Brain.Settings,
		Started: func() {
			door.announce()
			fmt.Printf("Broker:  %s, topics %s\nBrain:   %s (%s kind)\n", shown, s.ID.Topic("#"), cmp.Or(s.Brain.File, "not saved without --brain"), kind)
			go script()
		},
	}
	return robot.Run(ctx)
}

func narrate(ctx context.Context, course demo.Course, give func() error) {
	fmt.Printf("\n%s\n", course.Opening)
	if err := give(); err == nil {
		fmt.Printf("%s Ctrl-C stops it.\n", course.Closing)
	} else if ctx.Err() == nil {
		slog.Warn("the scripted teacher gave up", "cause", err)
	}
}

// openBrain returns a brain's memory, and the file to save it in if there is to be one.
func openBrain(b configs.Brain, readOnly bool) (file *store.File, memory *store.Memory, err error) {
	switch {
	case b.File == "":
		memory, err = store.Newborn(b.Settings)
	case readOnly:
		memory, err = store.Read(b.File, b.Settings)
	default:
		file, memory, err = store.Open(b.File, b.Settings)
	}
	return file, memory, err
}
