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
	settings, err := c.settings()
	if err != nil {
		return err
	}
	if err := checkBody(settings); err != nil {
		return err
	}
	pairingPath, err := pairingFile(settings.ID)
	if err != nil {
		return err
	}
	record, _ := pairing.Read(pairingPath)
	parts := doctor.Parts{
		Settings:  settings,
		Folders:   []string{filepath.Dir(pairingPath)},
		Broker:    record.Broker,
		IsService: service.IsMe(),
	}
	if settings.Brain.File != "" {
		parts.Folders = append(parts.Folders, filepath.Dir(settings.Brain.File))
	}
	parts.Robot, parts.Absent = connect(ctx, settings, protocol.Viewer)
	if parts.Absent == nil {
		defer parts.Robot.Close()
	}

	failed := false
	parts.Examine(ctx, func(finding doctor.Finding) {
		if finding.Fault == nil {
			fmt.Printf("ok    %-12s %s\n", finding.Part, finding.Detail)
			return
		}
		fmt.Printf("FAIL  %-12s %v\n", finding.Part, finding.Fault)
		failed = true
	})
	if failed {
		return errors.New("something needs fixing")
	}
	return nil
}
