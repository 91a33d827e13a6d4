package scene

import "math"

// Degrees is an angle.
type Degrees float64

// Radians converts the angle.
func (d Degrees) Radians() float64 { return float64(d) * math.Pi / 180 }

// FromRadians is the inverse of Radians.
func FromRadians(radians float64) Degrees { return Degrees(radians * 180 / math.Pi) }

// Pose is a direction from the head's base: where the head points, or the
// bearing of a thing. Pan grows to the right and tilt upwards; zero is home.
type Pose struct {
	Pan  Degrees `json:"pan"`
	Tilt Degrees `json:"tilt"`
}

// Axes returns pan and tilt, which are axes 0 and 1.
func (p Pose) Axes() [2]Degrees { return [2]Degrees{p.Pan, p.Tilt} }

// PoseBy returns the pose that has the given angle on each axis.
func PoseBy(angle func(axis int) Degrees) Pose { return Pose{angle(0), angle(1)} }

// Plus returns p + by*q.
func (p Pose) Plus(by float64, q Pose) Pose {
	return Pose{p.Pan + Degrees(by)*q.Pan, p.Tilt + Degrees(by)*q.Tilt}
}

// Minus returns p - q.
func (p Pose) Minus(q Pose) Pose { return p.Plus(-1, q) }

// Rounded returns the pose with the decimals that are worth sending.
func (p Pose) Rounded() Pose {
	return Pose{Degrees(Round(float64(p.Pan))), Degrees(Round(float64(p.Tilt)))}
}

// Length returns how far the pose is from zero, taking its two angles as a plane.
func (p Pose) Length() Degrees { return Degrees(math.Hypot(float64(p.Pan), float64(p.Tilt))) }

// Lens is a pinhole camera on a head that tilts on top of its pan axis.
type Lens struct{ width, height float64 } // of the frame, at a focal length of 1

// NewLens returns the lens that sees the given angle across a frame of the given width over height.
func NewLens(across Degrees, aspect float64) Lens {
	width := 2 * math.Tan(across.Radians()/2)
	return Lens{width, width / aspect}
}

// Bearing returns the direction of what shows at p while the head is at the given pose.
func (l Lens) Bearing(head Pose, p Point) Pose {
	right, up := (p.X-0.5)*l.width, (0.5-p.Y)*l.height
	sin, cos := math.Sincos(head.Tilt.Radians())
	up, ahead := up*cos+sin, cos-up*sin
	return Pose{head.Pan + FromRadians(math.Atan2(right, ahead)), FromRadians(math.Atan2(up, math.Hypot(right, ahead)))}
}

// Spans returns the angles across and down a box of the given size in the middle of the frame.
func (l Lens) Spans(b Box) Pose {
	return Pose{2 * FromRadians(math.Atan(b.W*l.width/2)), 2 * FromRadians(math.Atan(b.H*l.height/2))}
}

// Project is the inverse of Bearing. What is beside or behind the camera lands far outside the frame.
func (l Lens) Project(head, bearing Pose) Point {
	up, level := math.Sincos(bearing.Tilt.Radians())
	right, ahead := math.Sincos((bearing.Pan - head.Pan).Radians())
	right, ahead = right*level, ahead*level
	sin, cos := math.Sincos(head.Tilt.Radians())
	up, ahead = up*cos-ahead*sin, max(ahead*cos+up*sin, 1e-3)
	return Point{0.5 + right/ahead/l.width, 0.5 - up/ahead/l.height}
}
