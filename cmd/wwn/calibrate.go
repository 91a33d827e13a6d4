package main

import (
	"context"
	"fmt"

	"wwn/teacher/client"
	"wwn/teacher/protocol"
)

type calibrateCommand struct{ robotFlags }

func (c *calibrateCommand) Run(ctx context.Context) error {
	robot, err := c.connect(ctx, protocol.Owner)
	if err != nil {
		return err
	}
	defer robot.Close()
	return calibrate(ctx, robot)
}

func calibrate(ctx context.Context, robot *client.Listener) error {
	fmt.Println("Calibrating: the head swings a little for about 12 seconds. Keep the scene still.")
	response, err := robot.Ask(ctx, protocol.Message{Verb: protocol.VerbCalibrate})
	if err != nil {
		return fmt.Errorf("not calibrated: %w", err)
	}
	fmt.Println("Calibrated.", response.Report)
	return nil
}
