package main

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"
	"runtime/debug"

	"github.com/coreos/go-systemd/v22/daemon"

	"wwn/agent"
	"wwn/agent/gaze"
	"wwn/agent/store"
	"wwn/configs"
	"wwn/internal/host/listen"
	"wwn/internal/measure/demo"
	"wwn/sensors"
	"wwn/teacher/broker"
	"wwn/teacher/link"
	"wwn/teacher/session"
)

// heapSlack is the percentage by which the heap grows between collections. It is mostly
// pixels and weights, which cost a collection nothing, and the smallest Pi has 512 MB.
const heapSlack = 4

// live wires up a robot with its broker and page, and runs it until the context ends.
// In a demo a scripted teacher gives the first lessons.
func live(ctx context.Context, s configs.Settings, isDemo, patient bool) error {
	if err := checkBody(s); err != nil {
		return err
	}
	debug.SetGCPercent(heapSlack)
	if s.Brain.Budget == 0 {
		s.Brain.Budget = agent.MeasureBudget(s.Camera.Rate)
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

	shelf, removeShelf, err := openShelf(file)
	if err != nil {
		return err
	}
	defer removeShelf()

	t := s.Teacher
	terms := link.Terms{
		Broker: t.Broker, ID: s.ID, Pictures: t.SharePictures, OwnerCommands: t.AllowOwner, Receive: shelf.Receive,
		HomeAssistant: s.HomeAssistant.Discovery, Snapshots: s.HomeAssistant.Discovery && s.HomeAssistant.Picture,
	}
	teachers, shown := t.Broker, t.Broker
	var teacher *link.Link
	if door.broker == nil {
		teacher, err = link.New(terms)
		if terms.Snapshots && !terms.Pictures {
			slog.Warn("Home Assistant gets no picture, since pictures are not sent to this broker: allow it with teacher.share_pictures = true")
		}
	} else {
		var own *broker.Broker
		if own, teacher, err = broker.ServeRobot(door.broker, door.gate, terms); err != nil {
			return fmt.Errorf("starting the broker: %w", err)
		}
		defer own.Close()
		teachers, shown = own.Page, session.NewAddress(listen.Reachable(door.broker.Addr().String())[0])
	}
	if err != nil {
		return err
	}
	defer door.servePage(ctx, teachers, t.Hosts)() //nolint:errcheck // nothing is left to do about it

	body, err := assemble(ctx, s)
	if err != nil {
		return err
	}
	kind, known, script := memory.Brain.Kind(), len(memory.Brain.Labels()), func() {}
	calibrations := agent.Calibrations{Of: describeBody(s)}
	if isDemo {
		course := demo.For(kind, body.room)
		script = func() { narrate(ctx, course, func() error { return course.Give(ctx, teachers, s.ID, body.rig) }) }
	} else if calibrations.File, err = calibrationFile(s.ID); err != nil {
		return err
	}
	robot := &agent.Robot{
		Agent: agent.New(memory, gaze.New(body.head, body.feed.Now), agent.KeepFrames), Camera: sensors.NewCamera(body.feed), Head: body.head,
		Link: teacher, File: file, Shelf: shelf, Birth: s.Brain.Settings, Calibrations: calibrations, Patient: patient,
		Alive: func() { _, _ = daemon.SdNotify(false, daemon.SdNotifyWatchdog) }, // which does nothing unless systemd is listening
		Started: func() {
			door.announce()
			fmt.Printf("Broker:  %s, topics %s\nBrain:   %s (%s kind; names known: %d)\n", shown, s.ID.Topic("#"), cmp.Or(s.Brain.File, "not saved without --brain"), kind, known)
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

// openShelf returns where brains are set aside: beside the brain's file, or else in a folder that lasts until it is removed.
func openShelf(file *store.File) (shelf *store.Shelf, remove func(), err error) {
	if file != nil {
		return file.Shelf(), func() {}, nil
	}
	folder, err := os.MkdirTemp("", "wwn-")
	return store.NewShelf(folder), func() { _ = os.RemoveAll(folder) }, err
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
