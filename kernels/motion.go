package kernels

import "math"

// vector serves both dimensions: in 2D, z is 0.
type vector struct{ x, y, z float32 }

func (v vector) times(s float32) vector {
	return vector{float32(v.x * s), float32(v.y * s), float32(v.z * s)}
}

func (v vector) squared() float32 { return mad(v.z, v.z, mad(v.y, v.y, float32(v.x*v.x))) }

// measure returns v as scaled·unit, and the length of scaled. The unit is 1 unless squaring v would leave float32's range.
func (v vector) measure() (scaled vector, length, unit float32) {
	const tiny = 0x1p-100
	squared := v.squared()
	scaled, length, unit = v, Sqrt(squared), 1
	if squared < tiny || squared > math.MaxFloat32 {
		scaled, unit = v.times(0x1p-70), 0x1p70
		if squared < tiny {
			scaled, unit = v.times(1/tiny), tiny
		}
		length = Sqrt(scaled.squared())
	}
	return scaled, length, unit
}

func (v vector) length() float32 {
	_, length, unit := v.measure()
	return length * unit
}

func (v vector) normalized() vector {
	scaled, length, _ := v.measure()
	if length == 0 {
		length = 1
	}
	return scaled.times(1 / length)
}

func (v vector) limited(limit float32) vector {
	if limit < 0 {
		limit = 0
	}
	scaled, length, unit := v.measure()
	slowed := scaled.times(1 / length).times(limit) // limit/length could underflow.
	if length*unit > limit {
		return slowed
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
		dst[i] = vector{x[i], y[i], 0}.length()
	}
}

// Length3D is [Length2D] in three dimensions.
//
//shoal:kernel Length3D
func length3D(dst, x, y, z []float32) {
	for i := range dst {
		dst[i] = vector{x[i], y[i], z[i]}.length()
	}
}

// Normalize2D scales each (x[i], y[i]) to length 1. A zero vector stays zero, and one that is not finite gets a NaN.
//
//shoal:kernel Normalize2D
func normalize2D(x, y []float32) {
	for i := range x {
		v := vector{x[i], y[i], 0}.normalized()
		x[i], y[i] = v.x, v.y
	}
}

// Normalize3D is [Normalize2D] in three dimensions.
//
//shoal:kernel Normalize3D
func normalize3D(x, y, z []float32) {
	for i := range x {
		v := vector{x[i], y[i], z[i]}.normalized()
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
