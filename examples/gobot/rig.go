package main

import (
	"context"
	"image"
	"image/color"
	"image/draw"
	"sync/atomic"
	"time"

	"wwn/scene"
)

const (
	across                scene.Degrees = 60 // The picture spans this angle.
	flagSpeed                           = 6  // This is in degrees a second.
	flagWidth, flagHeight               = 60, 48
)

// rig stands in for your hardware: a camera on a pan/tilt head, and a flag that drifts past it.
// wwn needs only its Picture and Point, which it calls from two different goroutines.
type rig struct {
	frames   <-chan time.Time
	pose     atomic.Pointer[scene.Pose]
	released atomic.Pointer[time.Time] // The flag has been moving since then.
}

func newRig() *rig {
	r := &rig{frames: time.Tick(time.Second / 30)}
	r.pose.Store(&scene.Pose{})
	return r
}

// Point implements effectors.PanTilt. With two of gobot's servo drivers, it would call Move(90 + angle) on each.
func (r *rig) Point(pose scene.Pose) error {
	r.pose.Store(&pose)
	return nil
}

// Picture implements sensors.PictureSource.
func (r *rig) Picture(ctx context.Context) (image.Image, error) {
	select {
	case <-r.frames:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	canvas := image.NewRGBA(image.Rect(0, 0, 320, 240))
	fill := func(r image.Rectangle, c color.Color) {
		draw.Draw(canvas, r, image.NewUniform(c), image.Point{}, draw.Src)
	}
	fill(canvas.Rect, color.Gray{150})
	middle := scene.NewLens(across, 320.0/240).Project(*r.pose.Load(), scene.Pose{Pan: r.flagBearing()})
	corner := image.Pt(int(320*middle.X)-flagWidth/2, int(240*middle.Y)-flagHeight/2)
	fill(image.Rect(0, 0, flagWidth, flagHeight).Add(corner), color.RGBA{20, 80, 170, 255})
	fill(image.Rect(16, 0, 26, flagHeight).Add(corner), color.RGBA{250, 200, 20, 255})
	fill(image.Rect(0, 19, flagWidth, 29).Add(corner), color.RGBA{250, 200, 20, 255})
	return canvas, nil
}

func (r *rig) releaseFlag() { r.released.Store(new(time.Now())) }

func (r *rig) pan() scene.Degrees { return r.pose.Load().Pan }

func (r *rig) flagBearing() scene.Degrees {
	released := r.released.Load()
	if released == nil {
		return 0
	}
	return scene.Degrees(flagSpeed * time.Since(*released).Seconds())
}
