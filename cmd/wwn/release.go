package main

import (
	"cmp"
	"errors"

	"wwn/effectors"
)

type releaseCommand struct {
	Head effectors.Kind `placeholder:"KIND" help:"The kit, if the settings do not name it."`
	configFlag
}

func (c *releaseCommand) Run() error {
	flags := robotFlags{configFlag: c.configFlag}
	if c.Head != "" {
		flags.ID = "robot" // any, so that the service is not meant
	}
	s, err := flags.settings()
	if err != nil {
		return err
	}
	s.UseKit(cmp.Or(c.Head, s.Head.Kind))
	if err := s.Check(); err != nil {
		return err
	} else if !s.Head.Kind.IsReal() && flags.Config == "" {
		return errors.New("name the kit whose servos are to be released, with --head or --config")
	} else if !s.Head.Kind.IsReal() {
		return nil
	}
	servos, err := effectors.Open(s.Head)
	if err != nil {
		return err
	}
	return servos.Release(s.Head.Pan.Channel, s.Head.Tilt.Channel)
}
