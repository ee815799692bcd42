package kernels

import "math"

// vector serves both dimensions: in 2D, z is 0.
type vector struct{ x, y, z float32 }

func (v vector) times(s float32) vector {
	return vector{float32(v.x * s), float32(v.y * s), float32(v.z * s)}
}

// polar returns v's direction, which is zero if v is, and its length.
func (v vector) polar() (direction vector, length float32) {
	squared := mad(v.z, v.z, mad(v.y, v.y, float32(v.x*v.x)))
	length = Sqrt(squared)
	direction = v.times(1 / length)
	if squared < 0x1p-100 || squared == inf() { // The squares have lost digits, or overflowed.
		x, y, z := float64(v.x), float64(v.y), float64(v.z)
		wide := math.Sqrt(mad64(z, z, mad64(y, y, float64(x*x))))
		s := 1 / (wide + 0x1p-500) // Too small to change any length but 0.
		direction, length = vector{float32(x * s), float32(y * s), float32(z * s)}, float32(wide)
	}
	return direction, length
}

func (v vector) limited(limit float32) vector {
	if limit < 0 {
		limit = 0
	}
	if direction, length := v.polar(); length > limit {
		return direction.times(limit)
	}
	return v
}

// Integrate2D takes one Euler step: x[i] += vx[i] * dt, and the same for y, with the products rounded.
//
//shoal:kernel Integrate2D
func integrate2D(x, y, vx, vy []float32, dt float32) {
	for i := range x {
		x[i], y[i] = mad(vx[i], dt, x[i]), mad(vy[i], dt, y[i])
	}
}

// Integrate3D is [Integrate2D] in three dimensions.
//
//shoal:kernel Integrate3D
func integrate3D(x, y, z, vx, vy, vz []float32, dt float32) {
	for i := range x {
		x[i], y[i], z[i] = mad(vx[i], dt, x[i]), mad(vy[i], dt, y[i]), mad(vz[i], dt, z[i])
	}
}

// Length2D sets dst[i] to the length of (x[i], y[i]). Squares that are out of range do no harm.
//
//shoal:kernel Length2D
func length2D(dst, x, y []float32) {
	for i := range dst {
		_, dst[i] = vector{x[i], y[i], 0}.polar()
	}
}

// Length3D is [Length2D] in three dimensions.
//
//shoal:kernel Length3D
func length3D(dst, x, y, z []float32) {
	for i := range dst {
		_, dst[i] = vector{x[i], y[i], z[i]}.polar()
	}
}

// Normalize2D scales each (x[i], y[i]) to length 1. A zero vector stays zero, and one that is not finite gets a NaN.
//
//shoal:kernel Normalize2D
func normalize2D(x, y []float32) {
	for i := range x {
		v, _ := vector{x[i], y[i], 0}.polar()
		x[i], y[i] = v.x, v.y
	}
}

// Normalize3D is [Normalize2D] in three dimensions.
//
//shoal:kernel Normalize3D
func normalize3D(x, y, z []float32) {
	for i := range x {
		v, _ := vector{x[i], y[i], z[i]}.polar()
		x[i], y[i], z[i] = v.x, v.y, v.z
	}
}

// LimitSpeed2D scales each (vx[i], vy[i]) that is longer than limit down to that length, and leaves the others
// unchanged. A negative limit counts as 0, and a NaN is no limit.
//
//shoal:kernel LimitSpeed2D
func limitSpeed2D(vx, vy []float32, limit float32) {
	for i := range vx {
		v := vector{vx[i], vy[i], 0}.limited(limit)
		vx[i], vy[i] = v.x, v.y
	}
}

// LimitSpeed3D is [LimitSpeed2D] in three dimensions.
//
//shoal:kernel LimitSpeed3D
func limitSpeed3D(vx, vy, vz []float32, limit float32) {
	for i := range vx {
		v := vector{vx[i], vy[i], vz[i]}.limited(limit)
		vx[i], vy[i], vz[i] = v.x, v.y, v.z
	}
}
