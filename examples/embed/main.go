// Command embed uses wwn's engine alone, with no broker, camera or head. It teaches one box, and prints where the thing goes.
package main

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"log"

	"wwn/agent"
	"wwn/scene"
)

func main() {
	engine, err := agent.New(agent.Options{}) // With a File, it would keep what it learns.
	check(err)
	for n := range 60 {
		frame, err := scene.NewFrame(picture(n))
		check(err)
		sight, err := engine.Step(frame)
		check(err)
		if n == 0 {
			// A box is in fractions of the picture.
			check(engine.Teach("flag", scene.Box{X: 40.0 / 320, Y: 90.0 / 240, W: 60.0 / 320, H: 48.0 / 240}))
		} else if n%10 == 0 {
			fmt.Printf("frame %d: %q at %v\n", sight.Frame, sight.Label, sight.Box.Pixels(image.Pt(320, 240)))
		}
	}
	check(engine.Close())
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// picture stands in for a camera. It draws a flag that moves three pixels to the right in each frame.
func picture(n int) image.Image {
	canvas := image.NewRGBA(image.Rect(0, 0, 320, 240))
	fill := func(r image.Rectangle, c color.Color) {
		draw.Draw(canvas, r, image.NewUniform(c), image.Point{}, draw.Src)
	}
	fill(canvas.Rect, color.Gray{150})
	corner := image.Pt(40+3*n, 90)
	fill(image.Rect(0, 0, 60, 48).Add(corner), color.RGBA{20, 80, 170, 255})
	fill(image.Rect(16, 0, 26, 48).Add(corner), color.RGBA{250, 200, 20, 255})
	fill(image.Rect(0, 19, 60, 29).Add(corner), color.RGBA{250, 200, 20, 255})
	return canvas
}
