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
type Lens struct {
	// width and height are the size of the frame at a focal length of 1.
	width, height float64
}

// minDepth is the least distance ahead of the camera that Project gives a unit direction.
// It stops a division by zero, and stops what is behind the camera from showing in the frame.
const minDepth = 1e-3

// NewLens returns the lens that sees the given angle across a frame of the given width over height.
func NewLens(across Degrees, aspect float64) Lens {
	width := 2 * math.Tan(across.Radians()/2)
	return Lens{width, width / aspect}
}

// Bearing returns the direction of what shows at p while the head is at the given pose.
func (l Lens) Bearing(head Pose, p Point) Pose {
	// The ray through p goes this far right and up for each unit along the camera's axis.
	right := (p.X - 0.5) * l.width
	cameraUp := (0.5 - p.Y) * l.height

	// Undoing the head's tilt gives the ray's vertical and level parts.
	sinTilt, cosTilt := math.Sincos(head.Tilt.Radians())
	up := cameraUp*cosTilt + sinTilt
	ahead := cosTilt - cameraUp*sinTilt
	level := math.Hypot(right, ahead)
	return Pose{
		Pan:  head.Pan + FromRadians(math.Atan2(right, ahead)),
		Tilt: FromRadians(math.Atan2(up, level)),
	}
}

// Spans returns the angles across and down a box of the given size in the middle of the frame.
func (l Lens) Spans(b Box) Pose {
	halfAcross := FromRadians(math.Atan(b.W * l.width / 2))
	halfDown := FromRadians(math.Atan(b.H * l.height / 2))
	return Pose{Pan: 2 * halfAcross, Tilt: 2 * halfDown}
}

// Project is the inverse of Bearing. What is beside or behind the camera lands far outside the frame.
func (l Lens) Project(head, bearing Pose) Point {
	// The bearing becomes a unit vector, in axes that pan with the head and stay level.
	up, level := math.Sincos(bearing.Tilt.Radians())
	sinPan, cosPan := math.Sincos((bearing.Pan - head.Pan).Radians())
	right := sinPan * level
	ahead := cosPan * level

	// Applying the head's tilt puts the vector in the camera's axes.
	sinTilt, cosTilt := math.Sincos(head.Tilt.Radians())
	cameraUp := up*cosTilt - ahead*sinTilt
	depth := max(ahead*cosTilt+up*sinTilt, minDepth)
	return Point{
		X: 0.5 + right/depth/l.width,
		Y: 0.5 - cameraUp/depth/l.height,
	}
}
