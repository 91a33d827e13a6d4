// Command gobot adds wwn to a gobot robot, with a camera and a head of its own. It teaches one box, and the head follows the thing.
package main

import (
	"context"
	"fmt"
	"log"
	"time"

	"gobot.io/x/gobot/v2"

	"wwn/agent/gaze"
	"wwn/driver"
	"wwn/effectors"
	"wwn/scene"
	"wwn/sensors"
	"wwn/teacher/protocol"
)

func main() {
	rig := newRig()
	head, err := effectors.FromAngles(rig, scene.Pose{Pan: 60, Tilt: 30})
	check(err)
	wwn, err := driver.New(driver.Options{
		Camera: sensors.FromPictures(rig),
		Head:   head,
		// These are the rig's true figures. For real hardware, ask for protocol.VerbCalibrate, and they are measured.
		Calibration: gaze.Calibration{Across: across, Stretch: 1, Latency: 0.02, Lag: 0.01},
	})
	check(err)

	check(wwn.On(driver.Seen, func(name any) { fmt.Printf("sees %q\n", name) }))
	check(wwn.On(driver.Sight, func(data any) {
		if sight := data.(protocol.Sight); sight.Label != "" && sight.Frame%20 == 0 {
			fmt.Printf("frame %d: %q, with the head at %.0f°\n", sight.Frame, sight.Label, sight.Pose.Pan)
		}
	}))

	robot := gobot.NewRobot("watcher", []gobot.Device{wwn})
	check(robot.Start(false))
	check(wwn.Teach(context.Background(), "flag", scene.Around(scene.Whole.Centre(), flagWidth/320.0, flagHeight/240.0)))
	rig.releaseFlag()
	time.Sleep(4 * time.Second)
	fmt.Printf("the flag is at %.0f°, and the head at %.0f°\n", rig.flagBearing(), rig.pan())
	check(robot.Stop())
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
