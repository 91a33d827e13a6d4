package effectors_test

import (
	"fmt"
	"log"
	"time"

	"wwn/effectors"
	"wwn/scene"
)

// idleServos stand in for the hardware that effectors.Open returns on a Raspberry Pi.
type idleServos struct{}

func (idleServos) Pulse(int, effectors.Microseconds) error { return nil }
func (idleServos) Release(...int) error                    { return nil }

// This example turns a head on every frame for two seconds. The tilt stops at its limit of 30 degrees.
func Example() {
	head := effectors.NewHead(effectors.Defaults(), idleServos{})
	goal := scene.Pose{Pan: 20, Tilt: 80}
	for now := time.Duration(0); now < 2*time.Second; now += time.Second / 30 {
		if err := head.Turn(goal, now); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Printf("pan %.0f, tilt %.0f\n", head.Pose().Pan, head.Pose().Tilt)
	// Output: pan 20, tilt 30
}
