//shoal:shared

package nearest

import "math"

// MaxAsked is the greatest k that [Ask] takes.
const MaxAsked = 1<<16 - 1

// Ask packs a query's k into the low bits of its radius, since a kernel hands its scanner only a position and a radius.
// The scanner then searches a little further than r, and the kernel tests r itself. An invalid radius is left as it is.
func Ask(r float32, k int32) float32 {
	if !(r >= 0 && r <= math.MaxFloat32) {
		return r
	}
	const sign = 1 << 31 // That of -0.
	return math.Float32frombits(math.Float32bits(r)&^(sign|MaxAsked) | uint32(k))
}

// Asked returns the k of a valid [Ask], and a finite radius that is at least its own.
func Asked(packed float32) (r float32, k int) {
	bits := math.Float32bits(packed)
	return math.Float32frombits(bits | MaxAsked), int(bits & MaxAsked)
}
