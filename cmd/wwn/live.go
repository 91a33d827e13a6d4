package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"wwn/agent"
	"wwn/agent/store"
	"wwn/configs"
	"wwn/effectors"
	"wwn/internal/sim"
	"wwn/sensors"
	"wwn/teacher/broker"
	"wwn/teacher/link"
	"wwn/teacher/page"
	"wwn/teacher/session"
)

const (
	usualPagePort   = 8080
	usualBrokerPort = 1883
)

// script is a teacher that works in the simulated room.
type script func(ctx context.Context, broker session.Address, rig *sim.Rig)

// live wires up a robot with its broker and page, and runs it until the context ends.
func live(ctx context.Context, s configs.Settings, room func() *sim.Room, teach script) error {
	if err := s.Check(); err != nil {
		return err
	}
	feed, servos, err := hardware(s, room)
	if err != nil {
		return err
	}
	file, memory, err := openBrain(s.Brain, false)
	if err != nil {
		return err
	}
	if file != nil {
		defer file.Close()
	}

	address, embedded := s.Teacher.Broker, s.Teacher.Broker == ""
	if embedded {
		listener, err := s.Teacher.BrokerListen.Listen(ctx, usualBrokerPort)
		if err != nil {
			return fmt.Errorf("starting the broker: %w", err)
		}
		own, err := broker.Serve(listener)
		if err != nil {
			return fmt.Errorf("starting the broker: %w", err)
		}
		defer own.Close()
		address = session.Address(listener.Addr().String())
	}
	teacher, err := link.New(address, s.ID, embedded || s.Teacher.SharePictures)
	if err != nil {
		return err
	}

	listener, err := s.Teacher.Listen.Listen(ctx, usualPagePort)
	if err != nil {
		return fmt.Errorf("serving the page: %w", err)
	}
	server := &http.Server{
		Handler: page.Handler(address, s.ID), ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute,
		BaseContext: func(net.Listener) context.Context { return ctx },
	}
	defer server.Close()
	go server.Serve(listener) //nolint:errcheck // it ends only when closed

	head := effectors.NewHead(s.Head, servos)
	robot := &agent.Robot{
		Agent: agent.New(memory, s.Camera, head, agent.KeepFrames), Camera: sensors.NewCamera(feed), Head: head, Link: teacher, File: file,
		Started: func() {
			fmt.Printf("Page:    http://%s/\nBroker:  %s, topics %s\nBrain:   %s\n",
				listener.Addr(), address, s.ID.Topic("#"), cmp.Or(s.Brain.File, "not saved (name a file with --brain)"))
			if rig, ok := feed.(*sim.Rig); ok && teach != nil {
				go teach(ctx, address, rig)
			}
		},
	}
	return robot.Run(ctx)
}

// hardware returns the camera's feed and the head's servos, if it has any.
func hardware(s configs.Settings, room func() *sim.Room) (sensors.Feed, effectors.Servos, error) {
	if s.Camera.Source != sim.Source {
		if s.Head.Kind == effectors.Simulated {
			return nil, nil, errors.New("the sim head carries only the sim camera: use --camera sim, or --head none")
		}
		return sensors.NewFeed(s.Camera), nil, nil
	}
	rig := sim.NewRig(room(), s.Camera.Width, s.Camera.Height, sim.RealTime)
	if s.Head.Kind == effectors.Simulated {
		return rig, rig, nil
	}
	return rig, nil, nil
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
