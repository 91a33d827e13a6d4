package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"

	"github.com/coreos/go-systemd/v22/daemon"
	"gobot.io/x/gobot/v2"

	"wwn/agent"
	"wwn/brain"
	"wwn/configs"
	"wwn/driver"
	"wwn/internal/host/listen"
	"wwn/internal/measure/demo"
	"wwn/teacher/broker"
	"wwn/teacher/link"
	"wwn/teacher/session"
)

// heapSlack is the percentage by which the heap grows between collections. It is mostly
// pixels and weights, which cost a collection nothing, and the smallest Pi has 512 MB.
const heapSlack = 4

// liveMode says how a live robot differs from the usual.
type liveMode struct {
	isDemo         bool // A scripted teacher gives the first lessons, and no calibration is kept.
	waitsForCamera bool // A camera that is not there at the start is no error.
}

// live wires up a robot with its broker and page, and runs it until the context ends.
func live(ctx context.Context, s configs.Settings, mode liveMode) (err error) {
	if err := checkBody(s); err != nil {
		return err
	}
	debug.SetGCPercent(heapSlack)
	body, err := assemble(ctx, s)
	if err != nil {
		return err
	}
	wwn, err := newDriver(s, body, mode)
	if err != nil {
		return err
	}
	defer wwn.Halt() //nolint:errcheck // If the driver has run, gobot has returned this error already.
	engine := wwn.Engine()
	state := engine.State()

	ports, err := openListeners(ctx, s.ID, s.Teacher, mode.isDemo)
	if err != nil {
		return err
	}
	mqtt, err := connectEngine(engine, s, ports)
	if err != nil {
		return err
	}
	defer mqtt.close()
	defer ports.servePage(ctx, mqtt.forTeachers, s.Teacher.Hosts)() //nolint:errcheck // Nothing is left to do about it.
	engine.Subscribe(logProblems(mode.waitsForCamera))
	engine.Subscribe(showTeaching(s.Brain.File))
	var course demo.Course
	if mode.isDemo {
		course = demo.For(brain.Kind(state.Kind), body.room)
	}

	robot := gobot.NewRobot("wwn", []gobot.Connection{mqtt.link}, []gobot.Device{wwn})
	defer func() { err = errors.Join(err, robot.Stop()) }()
	if err := robot.Start(false); err != nil { // gobot's own wait would ignore SIGTERM.
		return err
	}
	select {
	case <-ctx.Done():
		return nil
	case err := <-wwn.FirstFrame():
		if err != nil && !mode.waitsForCamera {
			return fmt.Errorf("camera: %w", err)
		}
	}

	ports.announce()
	fmt.Printf("Broker:  %s, topics %s\n", mqtt.shown, s.ID.Topic("#"))
	fmt.Printf("Brain:   %s (%s kind; names known: %d)\n", cmp.Or(s.Brain.File, "not saved without --brain"), state.Kind, len(state.Labels))
	if mode.isDemo {
		go narrate(ctx, course, func() error { return course.Give(ctx, mqtt.forTeachers, s.ID, body.rig) })
	}
	for {
		select {
		case <-ctx.Done():
			return nil
		case call := <-mqtt.link.Calls():
			_ = wwn.Send(ctx, call) // It fails only when the context has ended.
		}
	}
}

func newDriver(s configs.Settings, b body, mode liveMode) (*driver.Driver, error) {
	calibrations := agent.Calibrations{Of: describeBody(s)}
	if !mode.isDemo {
		var err error
		calibrations.File, err = calibrationFile(s.ID)
		if err != nil {
			return nil, err
		}
	}
	// This does nothing unless systemd is listening.
	feedWatchdog := func() { _, _ = daemon.SdNotify(false, daemon.SdNotifyWatchdog) }
	return driver.New(driver.Options{
		Camera: b.feed, Rate: s.Camera.Rate, Head: b.head, Calibrations: calibrations,
		Brain: s.Brain.Settings, File: s.Brain.File, Alive: feedWatchdog,
	})
}

// mqttEnd is a robot's link, and the broker inside it if it has one.
type mqttEnd struct {
	link        *link.Link
	forTeachers session.Address // The page's server and the scripted teacher connect here.
	shown       session.Address // People are told of this one.
	close       func()
}

// connectEngine returns an engine's link to the broker in the settings, or else to one that it starts.
func connectEngine(engine *agent.Engine, s configs.Settings, ports *listeners) (end mqttEnd, err error) {
	t := s.Teacher
	terms := link.Terms{
		Broker: t.Broker, ID: s.ID, Boot: engine.Boot(), Receive: engine.Shelf().Receive,
		Pictures: t.SharePictures, OwnerCommands: t.AllowOwner,
		HomeAssistant: s.HomeAssistant.Discovery, Snapshots: s.HomeAssistant.Discovery && s.HomeAssistant.Picture,
	}
	if ports.broker == nil {
		if terms.Snapshots && !terms.Pictures {
			slog.Warn("Home Assistant gets no picture, since pictures are not sent to this broker: allow it with teacher.share_pictures = true")
		}
		end = mqttEnd{forTeachers: t.Broker, shown: t.Broker, close: func() {}}
		end.link, err = link.New(terms)
		if err != nil {
			return end, err
		}
	} else {
		own, robotLink, err := broker.ServeRobot(ports.broker, ports.gate, terms)
		if err != nil {
			return end, fmt.Errorf("starting the broker: %w", err)
		}
		shown := session.NewAddress(listen.Reachable(ports.broker.Addr().String())[0])
		end = mqttEnd{robotLink, own.Page, shown, func() { _ = own.Close() }}
	}
	engine.Subscribe(end.link.Subscriber(engine.Inspect))
	return end, nil
}

func narrate(ctx context.Context, course demo.Course, give func() error) {
	fmt.Printf("\n%s\n", course.Opening)
	if err := give(); err == nil {
		fmt.Printf("%s Ctrl-C stops it.\n", course.Closing)
	} else if ctx.Err() == nil {
		slog.Warn("the scripted teacher gave up", "cause", err)
	}
}
