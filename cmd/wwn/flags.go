package main

import (
	"cmp"

	"wwn/configs"
	"wwn/internal/loopback"
	"wwn/teacher/protocol"
	"wwn/teacher/session"
)

// brainFlags are the flags of every command that has a brain.
type brainFlags struct {
	Config string `placeholder:"FILE" help:"Settings, in TOML."`
	Brain  string `placeholder:"FILE" help:"The brain file: loaded if it exists, and saved when something is learned."`
}

// apply lays the settings file and then the flags over s.
func (f brainFlags) apply(s *configs.Settings) error {
	if f.Config != "" {
		if err := s.Read(f.Config); err != nil {
			return err
		}
	}
	s.Brain.File = cmp.Or(f.Brain, s.Brain.File)
	return nil
}

// liveFlags are the flags of every command that runs a robot.
type liveFlags struct {
	brainFlags
	ID            protocol.ID      `placeholder:"ID" help:"The robot's name in its topics, wwn/ID/."`
	Broker        session.Address  `placeholder:"URL" help:"An MQTT broker, as mqtt://HOST:PORT. Without one, wwn starts its own."`
	SharePictures bool             `help:"Let pictures go to that broker, where any of its clients can see them."`
	Listen        loopback.Address `placeholder:"ADDR" help:"The page's address, on loopback (default: 127.0.0.1:8080, or any free port)."`
}

func (f liveFlags) apply(s *configs.Settings) error {
	if err := f.brainFlags.apply(s); err != nil {
		return err
	}
	t := &s.Teacher
	s.ID, t.Broker, t.Listen = cmp.Or(f.ID, s.ID), cmp.Or(f.Broker, t.Broker), cmp.Or(f.Listen, t.Listen)
	t.SharePictures = t.SharePictures || f.SharePictures
	return nil
}
