package sim

import (
	"image/color"
	"math"
	"time"

	"wwn/scene"
)

// tileSide is the side in pixels of the squares within which the lens is taken to be linear.
// Larger tiles are faster to draw and follow the lens less closely.
const tileSide = 16

// fixedOne is the number 1 in fixed point with 16 bits of fraction.
const fixedOne = 1 << 16

// view is what the camera sees of the room at one instant.
type view struct {
	lens          scene.Lens
	width, height int
	pose          scene.Pose
	at            time.Duration
}

func (v view) render(f *scene.Frame, room *Room) { v.draw(f, room, true) }

// renderLuma leaves the frame's colour undefined.
func (v view) renderLuma(f *scene.Frame, room *Room) { v.draw(f, room, false) }

func (v view) draw(f *scene.Frame, room *Room, withColour bool) {
	f.Resize(v.width, v.height)
	v.drawWall(f, room.wall, withColour)
	for _, thing := range room.Things {
		v.drawThing(f, thing)
	}
}

// drawWall fills the frame with the wall, a tile at a time.
func (v view) drawWall(f *scene.Frame, w wall, withColour bool) {
	picture := w.picture()
	onWall := func(x, y int) fixedPoint {
		inFrame := scene.Point{X: float64(x) / float64(v.width), Y: float64(y) / float64(v.height)}
		wallX, wallY := w.pixel(v.lens.Bearing(v.pose, inFrame))
		return fixedPoint{clampToFixed(wallX, picture.Width()), clampToFixed(wallY, picture.Height())}
	}
	for top := 0; top < v.height; top += tileSide {
		corners := quad{topLeft: onWall(0, top), bottomLeft: onWall(0, top+tileSide)}
		for left := 0; left < v.width; left += tileSide {
			corners.topRight = onWall(left+tileSide, top)
			corners.bottomRight = onWall(left+tileSide, top+tileSide)
			corners.warp(f.Y, f.YStride, picture.Y, picture.YStride, left, top, 0)
			if withColour {
				corners.warp(f.Cb, f.CStride, picture.Cb, picture.CStride, left, top, 1)
				corners.warp(f.Cr, f.CStride, picture.Cr, picture.CStride, left, top, 1)
			}
			// The next tile shares this tile's right edge.
			corners.topLeft = corners.topRight
			corners.bottomLeft = corners.bottomRight
		}
	}
}

// clampToFixed returns a coordinate in fixed point, kept far enough inside a picture of the given size to interpolate.
func clampToFixed(coordinate float64, size int) int {
	return int(min(max(coordinate, 1), float64(size-4)) * fixedOne)
}

// fixedPoint is a position in the wall's picture, where fixedOne is a pixel.
type fixedPoint struct{ x, y int }

// towards returns the point that is the given number of steps along the line to another, out of so many in all.
func (p fixedPoint) towards(end fixedPoint, step, steps int) fixedPoint {
	return fixedPoint{p.x + (end.x-p.x)*step/steps, p.y + (end.y-p.y)*step/steps}
}

// quad is where a tile's corners are on the wall.
type quad struct{ topLeft, topRight, bottomLeft, bottomRight fixedPoint }

// warp fills one tile of a plane from the wall's, by bilinear interpolation. The tile's left and top are in luma pixels.
// The shift is 0 for a luma plane, and 1 for a chroma plane, which has half the width and height.
func (q *quad) warp(dst []byte, stride int, src []byte, srcStride, left, top, shift int) {
	side := tileSide >> shift
	left >>= shift
	top >>= shift
	rows := min(side, len(dst)/stride-top)
	columns := min(side, stride-left)
	for y := range rows {
		start := q.topLeft.towards(q.bottomLeft, y, side)
		end := q.topRight.towards(q.bottomRight, y, side)
		srcX, srcY := start.x>>shift, start.y>>shift
		stepX := (end.x>>shift - srcX) / side
		stepY := (end.y>>shift - srcY) / side
		row := dst[(top+y)*stride+left:][:columns]
		for x := range row {
			offset := (srcY>>16)*srcStride + srcX>>16
			above := src[offset : offset+2]
			below := src[offset+srcStride : offset+srcStride+2]
			fractionX, fractionY := srcX>>8&255, srcY>>8&255
			upper := lerp256(int(above[0]), int(above[1]), fractionX)
			lower := lerp256(int(below[0]), int(below[1]), fractionX)
			row[x] = byte(lerp256(upper, lower, fractionY) >> 16)
			srcX += stepX
			srcY += stepY
		}
	}
}

// lerp256 interpolates from a to b by a fraction in 256ths, and returns 256 times the result.
func lerp256(a, b, fraction int) int { return a<<8 + (b-a)*fraction }

// projection is where a thing's picture is in a frame.
type projection struct {
	x, y, side float64 // The picture's centre and side are in pixels.
	sin, cos   float64 // The sine and cosine are those of the picture's roll.
}

func (v view) project(thing *Thing) projection {
	placing := thing.Path(v.at)
	pose := v.pose
	if placing.Held {
		pose = scene.Pose{}
	}
	parallax := placing.Nearness / (1 - placing.Nearness)
	bearing := placing.Bearing.Plus(parallax, placing.Bearing.Minus(pose))
	centre := v.lens.Project(pose, bearing)
	// The thing has the size that it would have in the middle of the frame.
	rightEdge := v.lens.Project(scene.Pose{}, scene.Pose{Pan: placing.Size / 2})
	side := 2 * (rightEdge.X - 0.5)
	sin, cos := math.Sincos(placing.Roll.Radians())
	width, height := float64(v.width), float64(v.height)
	return projection{x: centre.X * width, y: centre.Y * height, side: side * width, sin: sin, cos: cos}
}

// box returns the upright box round a thing, which has no area if the thing is out of the room.
func (v view) box(thing *Thing) scene.Box {
	p := v.project(thing)
	var left, right, top, bottom float64
	for _, point := range thing.lookAt(v.at).outline {
		x := (point.X*p.cos - point.Y*p.sin) * p.side
		y := (point.X*p.sin + point.Y*p.cos) * p.side
		left, right = min(left, x), max(right, x)
		top, bottom = min(top, y), max(bottom, y)
	}
	width, height := float64(v.width), float64(v.height)
	return scene.Box{X: (p.x + left) / width, Y: (p.y + top) / height, W: (right - left) / width, H: (bottom - top) / height}
}

func (v view) drawThing(f *scene.Frame, thing *Thing) {
	p := v.project(thing)
	if p.side == 0 {
		return
	}
	halfExtent := p.side * (math.Abs(p.sin) + math.Abs(p.cos)) / 2
	left, right := max(int(p.x-halfExtent), 0), min(int(p.x+halfExtent)+1, v.width)
	top, bottom := max(int(p.y-halfExtent), 0), min(int(p.y+halfExtent)+1, v.height)
	scale, look := thingPixels/p.side, thing.lookAt(v.at)
	for y := top; y < bottom; y++ {
		for x := left; x < right; x++ {
			// The pixel's offset from the thing's centre is scaled and turned into the thing's own picture.
			dx := (float64(x) + 0.5 - p.x) * scale
			dy := (float64(y) + 0.5 - p.y) * scale
			pictureX := dx*p.cos + dy*p.sin + thingPixels/2 - 0.5
			pictureY := dy*p.cos - dx*p.sin + thingPixels/2 - 0.5
			f.Paint(x, y, look.colourAt(pictureX, pictureY))
		}
	}
}

// colourAt samples a thing's picture by bilinear interpolation. Outside the picture the colour is transparent.
func (l look) colourAt(x, y float64) color.RGBA {
	if min(x, y) < 0 || max(x, y) >= thingPixels-1 {
		return color.RGBA{}
	}
	const nextColumn, nextRow = 4, 4 * thingPixels // These offsets are in bytes.
	pix := l.picture.Pix[l.picture.PixOffset(int(x), int(y)):]
	fractionX, fractionY := int(x*256)&255, int(y*256)&255
	channel := func(c int) byte {
		upper := lerp256(int(pix[c]), int(pix[c+nextColumn]), fractionX)
		lower := lerp256(int(pix[c+nextRow]), int(pix[c+nextRow+nextColumn]), fractionX)
		return byte(lerp256(upper, lower, fractionY) >> 16)
	}
	return color.RGBA{channel(0), channel(1), channel(2), channel(3)}
}
