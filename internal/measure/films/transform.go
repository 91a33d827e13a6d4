package films

import "math"

// transform is an affine map of the plane, which takes (x, y) to (a·x + b·y + tx, c·x + d·y + ty).
type transform struct{ a, b, c, d, tx, ty float64 }

var identity = transform{a: 1, d: 1}

// The methods below each change the coordinates that a transform starts from, as a drawing library's do.

func (t transform) moved(x, y float64) transform {
	t.tx, t.ty = t.apply(x, y)
	return t
}

func (t transform) turned(radians float64) transform {
	sin, cos := math.Sincos(radians)
	return transform{t.a*cos + t.b*sin, t.b*cos - t.a*sin, t.c*cos + t.d*sin, t.d*cos - t.c*sin, t.tx, t.ty}
}

func (t transform) scaled(x, y float64) transform {
	return transform{t.a * x, t.b * y, t.c * x, t.d * y, t.tx, t.ty}
}

func (t transform) apply(x, y float64) (float64, float64) {
	return t.a*x + t.b*y + t.tx, t.c*x + t.d*y + t.ty
}

func (t transform) inverse() transform {
	determinant := t.a*t.d - t.b*t.c
	linear := transform{a: t.d / determinant, b: -t.b / determinant, c: -t.c / determinant, d: t.a / determinant}
	return linear.moved(-t.tx, -t.ty)
}
