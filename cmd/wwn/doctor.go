package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"wwn/internal/host/doctor"
	"wwn/internal/host/pairing"
	"wwn/internal/host/service"
	"wwn/teacher/protocol"
)

type doctorCommand struct{ robotFlags }

func (c *doctorCommand) Run(ctx context.Context) error {
	s, err := c.settings()
	if err != nil {
		return err
	}
	if err := checkBody(s); err != nil {
		return err
	}
	secrets, err := pairingFile(s.ID)
	if err != nil {
		return err
	}
	record, _ := pairing.Read(secrets)
	p := doctor.Patient{Settings: s, Folders: []string{filepath.Dir(secrets)}, Broker: record.Broker, IsService: service.IsMe()}
	if s.Brain.File != "" {
		p.Folders = append(p.Folders, filepath.Dir(s.Brain.File))
	}
	if p.Robot, p.Absent = connect(ctx, s, protocol.Viewer); p.Absent == nil {
		defer p.Robot.Close()
	}
	p.Examine(ctx, func(f doctor.Finding) {
		if f.Fault == nil {
			fmt.Printf("ok    %-12s %s\n", f.Part, f.Detail)
			return
		}
		fmt.Printf("FAIL  %-12s %v\n", f.Part, f.Fault)
		err = errors.New("something needs fixing")
	})
	return err
}
