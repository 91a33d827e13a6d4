package configs_test

import (
	"fmt"
	"log"

	"wwn/configs"
)

// This example lays a file over the defaults, and then shows the error for a value that is out of range.
func Example() {
	settings := configs.Defaults()
	if err := settings.Parse("robot.toml", []byte("[camera]\nwidth = 1280\n")); err != nil {
		log.Fatal(err)
	}
	fmt.Println(settings.Camera.Width, "pixels across at", settings.Camera.Rate, "frames a second")

	fmt.Println(settings.Parse("robot.toml", []byte("[camera]\nrate = 500\n")))
	// Output:
	// 1280 pixels across at 30 frames a second
	// robot.toml, line 2: camera.rate: 500 is too high: the most is 120
}
