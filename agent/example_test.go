package agent_test

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"

	"wwn/agent"
	"wwn/scene"
)

func Example() {
	// frameWithCrossAt returns a grey frame with a cross of 40 pixels in it.
	frameWithCrossAt := func(corner image.Point) *scene.Frame {
		picture := image.NewRGBA(image.Rect(0, 0, 200, 200))
		draw.Draw(picture, picture.Rect, image.NewUniform(color.Gray{128}), image.Point{}, draw.Src)
		for _, bar := range []image.Rectangle{image.Rect(0, 14, 40, 26), image.Rect(14, 0, 26, 40)} {
			draw.Draw(picture, bar.Add(corner), image.NewUniform(color.RGBA{220, 30, 30, 255}), image.Point{}, draw.Src)
		}
		frame, _ := scene.NewFrame(picture)
		return frame
	}

	engine, _ := agent.New(agent.Options{})
	_, _ = engine.Step(frameWithCrossAt(image.Pt(20, 20)))
	_ = engine.Teach("cross", scene.Box{X: 0.1, Y: 0.1, W: 0.2, H: 0.2})
	sight, _ := engine.Step(frameWithCrossAt(image.Pt(30, 20)))
	fmt.Printf("%s %.2f\n", sight.Label, sight.Box.Centre())
	// Output: cross {0.25 0.20}
}
