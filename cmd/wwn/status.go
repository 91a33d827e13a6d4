package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"time"

	"wwn/teacher/client"
	"wwn/teacher/protocol"
)

type statusCommand struct {
	JSON bool `help:"Print the robot's state and sight as JSON."`
	robotFlags
}

func (c *statusCommand) Run(ctx context.Context) error {
	robot, err := c.connect(ctx, protocol.Viewer)
	if err != nil {
		return err
	}
	defer robot.Close()
	latest, _ := robot.Await(ctx, time.Second, func(l client.Latest) bool { return l.Sight != nil || l.State.Paused })
	if c.JSON {
		return json.NewEncoder(os.Stdout).Encode(latest)
	}
	s, sees, goal := latest.State, "no frames", "anything"
	if sight := latest.Sight; s.Paused {
		sees = "paused"
	} else if sight != nil && sight.Label == "" {
		sees = fmt.Sprintf("nothing that it knows, in frame %d", sight.Frame)
	} else if sight != nil {
		sees = fmt.Sprintf("%q (%.0f%%), in frame %d", sight.Label, 100*sight.Confidence, sight.Frame)
	}
	if latest.Sight != nil {
		for _, other := range latest.Sight.Others {
			sees += fmt.Sprintf("; also %q", other.Label)
		}
	}
	if s.Goal != "" {
		goal = fmt.Sprintf("%q", s.Goal)
	}
	fmt.Printf("Sees:      %s\nLooks for: %s\nKnows:     %q\nBrain:     %s, alpha %v, learns from %s, %s\nHead:      %s, following is switched %s\n",
		sees, goal, s.Labels, s.Kind, s.Alpha, s.Learning, map[bool]string{true: "saved in a file", false: "not saved"}[s.Saved != nil], s.Head, map[bool]string{true: "on", false: "off"}[s.Follow])
	for _, problem := range s.Problems {
		fmt.Printf("Problem:   %q\n", problem)
	}
	return nil
}
