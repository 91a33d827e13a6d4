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
		flags.ID = "robot" // Any ID will do: naming one keeps the service's settings from being used.
	}
	settings, err := flags.settings()
	if err != nil {
		return err
	}
	settings.UseKit(cmp.Or(c.Head, settings.Head.Kind))
	if err := settings.Check(); err != nil {
		return err
	}
	if !settings.Head.Kind.IsReal() {
		if flags.Config == "" {
			return errors.New("name the kit whose servos are to be released, with --head or --config")
		}
		return nil
	}
	servos, err := effectors.Open(settings.Head)
	if err != nil {
		return err
	}
	return servos.Release(settings.Head.Pan.Channel, settings.Head.Tilt.Channel)
}
