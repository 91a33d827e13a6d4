package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"github.com/mdp/qrterminal/v3"

	"wwn/configs"
	"wwn/internal/host/listen"
	"wwn/internal/host/pairing"
	"wwn/teacher/protocol"
)

type pairCommand struct {
	Roles     []protocol.Role `arg:"" optional:"" help:"Any of viewer, teacher and owner (default: all)."`
	Renew     bool            `help:"Give those roles new secrets. Whoever has an old one is shut out within seconds."`
	Teacher   bool            `help:"Pair with wwn teacher on this machine, and not with a robot."`
	ByAddress bool            `help:"Put this machine's address in the QR code, and not its name, for a device that cannot find .local names. The router may change an address."`
	ID        protocol.ID     `placeholder:"ID" help:"The robot (default: robot)."`
	configFlag
}

var duties = map[protocol.Role]string{
	protocol.Viewer:  "A viewer watches.",
	protocol.Teacher: "A teacher also teaches, renames and forgets.",
	protocol.Owner:   "The owner also manages the head, the settings and the brain.",
}

func (c *pairCommand) Run() error {
	flags := robotFlags{configFlag: c.configFlag, ID: c.ID}
	if c.Teacher {
		flags.ID = "teacher" // any, so that the service is not meant
	}
	s, err := flags.settings()
	if err != nil {
		return err
	}
	if c.Teacher {
		s.ID = ""
	}
	return c.pair(s)
}

func (c *pairCommand) pair(s configs.Settings) error {
	if len(c.Roles) == 0 {
		c.Roles = protocol.Roles
	}
	path, err := pairingFile(s.ID)
	if err != nil {
		return err
	}
	if _, err := os.Stat(path); err != nil && c.Renew {
		return fmt.Errorf("nothing was renewed, since there are no secrets in %s: check --id, and that you are the user who runs the robot", path)
	}
	record, err := pairing.Update(path, func(r *pairing.Record) {
		for _, role := range c.Roles {
			if c.Renew {
				delete(r.Secrets, role)
			}
		}
	})
	if err != nil {
		return err
	}
	addresses := listen.Reachable(cmp.Or(record.Page, string(cmp.Or(s.Teacher.Listen, usualPage))))
	if !c.ByAddress { // The name is last, and outlasts any address.
		slices.Reverse(addresses)
	}
	for _, role := range c.Roles {
		link := func(address string) string { return "http://" + address + "/#" + record.Secrets[role].Reveal() }
		fmt.Printf("\n%s\n\n", duties[role])
		qrterminal.GenerateHalfBlock(link(addresses[0]), qrterminal.L, os.Stdout)
		for _, address := range addresses {
			fmt.Printf("%-8s %s\n", role, link(address))
		}
	}
	fmt.Println("\nThe part after # is the secret, and also the password on the broker inside wwn.")
	if len(addresses) > 1 && !c.ByAddress {
		fmt.Println("If a device cannot find the .local name, use a link with an address, or run  wwn pair --by-address")
	}
	if record.Page == "" {
		fmt.Printf("Nothing has run with these secrets yet (%s). If something is running, check --id, and that you are the user who runs it.\n", path)
	}
	return nil
}
