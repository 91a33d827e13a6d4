package sim

import (
	"image/color"
	"math"
	"time"

	"wwn/scene"
)

// tile is the side in pixels of the squares within which the lens is taken to be linear.
const tile = 16

// shot is one exposure of the room.
type shot struct {
	lens          scene.Lens
	width, height int
	pose          scene.Pose
	at            time.Duration
}

func (s shot) render(f *scene.Frame, room *Room) { s.draw(f, room, true) }

// renderLuma leaves the frame's colour undefined.
func (s shot) renderLuma(f *scene.Frame, room *Room) { s.draw(f, room, false) }

func (s shot) draw(f *scene.Frame, room *Room, colour bool) {
	f.Resize(s.width, s.height)
	wall := room.wall.picture()
	corner := func(x, y int) (c [2]int) {
		u, v := room.wall.pixel(s.lens.Bearing(s.pose, scene.Point{X: float64(x) / float64(s.width), Y: float64(y) / float64(s.height)}))
		inside := func(v float64, size int) int { return int(min(max(v, 1), float64(size-4)) * one) } // far enough to interpolate
		return [2]int{inside(u, wall.Width()), inside(v, wall.Height())}
	}
	for top := 0; top < s.height; top += tile {
		var q quad
		q[1], q[3] = corner(0, top), corner(0, top+tile)
		for left := 0; left < s.width; left += tile {
			q = quad{q[1], corner(left+tile, top), q[3], corner(left+tile, top+tile)}
			if q.warp(f.Y, f.YStride, wall.Y, wall.YStride, left, top, 0); colour {
				q.warp(f.Cb, f.CStride, wall.Cb, wall.CStride, left, top, 1)
				q.warp(f.Cr, f.CStride, wall.Cr, wall.CStride, left, top, 1)
			}
		}
	}
	for _, thing := range room.Things {
		s.renderThing(f, thing)
	}
}

// one is a pixel of the wall, in fixed point.
const one = 1 << 16

// quad is where a tile's corners are on the wall: top left, top right, bottom left, bottom right.
type quad [4][2]int

// warp fills one tile of a plane that is halved the given number of times.
func (q *quad) warp(dst []byte, stride int, src []byte, srcStride, left, top, halved int) {
	side, left, top := tile>>halved, left>>halved, top>>halved
	for y := range min(side, len(dst)/stride-top) {
		along := func(from, axis int) int { return (q[from][axis] + (q[from+2][axis]-q[from][axis])*y/side) >> halved }
		u, v := along(0, 0), along(0, 1)
		du, dv := (along(1, 0)-u)/side, (along(1, 1)-v)/side
		row := dst[(top+y)*stride+left:][:min(side, stride-left)]
		for x := range row {
			at, fu, fv := v>>16*srcStride+u>>16, u>>8&255, v>>8&255
			above, below := src[at:at+2], src[at+srcStride:at+srcStride+2]
			a, b := int(above[0])<<8+(int(above[1])-int(above[0]))*fu, int(below[0])<<8+(int(below[1])-int(below[0]))*fu
			row[x] = byte((a<<8 + (b-a)*fv) >> 16)
			u, v = u+du, v+dv
		}
	}
}

// placed is a thing's picture in a frame, in pixels.
type placed struct{ x, y, side, sin, cos float64 }

func (s shot) place(thing *Thing) placed {
	p := thing.Path(s.at)
	if p.Held {
		s.pose = scene.Pose{}
	}
	centre := s.lens.Project(s.pose, p.Bearing.Plus(p.Nearness/(1-p.Nearness), p.Bearing.Minus(s.pose)))
	wide := 2 * (s.lens.Project(scene.Pose{}, scene.Pose{Pan: p.Size / 2}).X - 0.5)
	sin, cos := math.Sincos(p.Roll.Radians())
	return placed{centre.X * float64(s.width), centre.Y * float64(s.height), wide * float64(s.width), sin, cos}
}

// box returns the upright box round a thing, which has no area if it is out of the room.
func (s shot) box(thing *Thing) scene.Box {
	p := s.place(thing)
	var left, right, top, bottom float64
	for _, o := range thing.outline {
		x, y := (o.X*p.cos-o.Y*p.sin)*p.side, (o.X*p.sin+o.Y*p.cos)*p.side
		left, right, top, bottom = min(left, x), max(right, x), min(top, y), max(bottom, y)
	}
	w, h := float64(s.width), float64(s.height)
	return scene.Box{X: (p.x + left) / w, Y: (p.y + top) / h, W: (right - left) / w, H: (bottom - top) / h}
}

func (s shot) renderThing(f *scene.Frame, thing *Thing) {
	p := s.place(thing)
	if p.side == 0 {
		return
	}
	reach, zoom := p.side*(math.Abs(p.sin)+math.Abs(p.cos))/2, thingPixels/p.side
	for y := max(int(p.y-reach), 0); y < min(int(p.y+reach)+1, s.height); y++ {
		for x := max(int(p.x-reach), 0); x < min(int(p.x+reach)+1, s.width); x++ {
			dx, dy := (float64(x)+0.5-p.x)*zoom, (float64(y)+0.5-p.y)*zoom
			f.Paint(x, y, thing.colourAt(dx*p.cos+dy*p.sin+thingPixels/2-0.5, dy*p.cos-dx*p.sin+thingPixels/2-0.5))
		}
	}
}

// colourAt interpolates a thing's picture.
func (t *Thing) colourAt(x, y float64) color.RGBA {
	if min(x, y) < 0 || max(x, y) >= thingPixels-1 {
		return color.RGBA{}
	}
	pix, fx, fy := t.picture.Pix[t.picture.PixOffset(int(x), int(y)):], int(x*256)&255, int(y*256)&255
	channel := func(c int) byte {
		above := int(pix[c])*(256-fx) + int(pix[c+4])*fx
		below := int(pix[c+4*thingPixels])*(256-fx) + int(pix[c+4*thingPixels+4])*fx
		return byte((above*(256-fy) + below*fy) >> 16)
	}
	return color.RGBA{channel(0), channel(1), channel(2), channel(3)}
}
