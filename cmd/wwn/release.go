package main

import (
	"cmp"

	"wwn/effectors"
)

type releaseCommand struct {
	Head effectors.Kind `placeholder:"KIND" help:"The kit, if the settings do not name it."`
	configFlag
}

func (c *releaseCommand) Run() error {
	s, err := (&robotFlags{configFlag: c.configFlag}).settings()
	if err != nil {
		return err
	}
	s.UseKit(cmp.Or(c.Head, s.Head.Kind))
	if err := s.Check(); err != nil || !s.Head.Kind.IsReal() {
		return err
	}
	servos, err := effectors.Open(s.Head)
	if err != nil {
		return err
	}
	return servos.Release(s.Head.Pan.Channel, s.Head.Tilt.Channel)
}
