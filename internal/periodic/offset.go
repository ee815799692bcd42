//shoal:shared

package periodic

// Shorter takes the difference d of two positions in a box the shorter way round, given the box's size and half of it.
// Past half the size the sum is exact. On an open axis, half is +Inf.
func Shorter[F float32 | float64](d, half, size F) F {
	if d > half {
		return d - size
	}
	if d < -half {
		return d + size
	}
	return d
}

// Offset is [Shorter] of to - from, arranged for a vector loop over many messages. Unless seam is set, it does not wrap.
func (a *Axis) Offset(from, to float32, seam bool) float32 {
	d := to - from
	if seam {
		// From any one position, offsets can be too long in one direction only. So one comparison serves, and all before
		// it leaves the loop.
		limit, above, below := a.half, a.Size, float32(0)
		if a.Lo-from < -a.half {
			limit, above, below = a.tooLow, 0, -a.Size
		}
		if d > limit {
			below = above
		}
		d -= below
	}
	return d
}
