package asm

import "math"

// Bin sets each key to the number of the point's bin, or to [Grid.Bins] for a point outside the grid. In 2D, z is nil.
func (g *Grid) Bin(keys []int32, x, y, z []float32) { g.binGo(keys, x, y, z) }

// Bounds returns the least and the greatest value, unless one is not finite. A zero is returned as +0.
func Bounds(values []float32) (lo, hi float32, finite bool) {
	lo, hi, finite = boundsGo(values, float32(math.Inf(1)), float32(math.Inf(-1)))
	return lo + 0, hi + 0, finite
}

// Accumulate replaces each count by total plus the sum of the counts up to and including it.
func Accumulate(counts []int32, total int32) { accumulateGo(counts, total) }

// Near consumes ranges.
func (p *Points) Near(b *Box, seam bool, rs *Ranges, hits []int32, d2 []float32) int {
	return p.nearGo(b, seam, rs, hits, d2)
}

// NearBox consumes ranges.
func (p *Points) NearBox(b *Box, seam bool, rs *Ranges, hits []int32, kept *Kept) int {
	return p.nearBoxGo(b, seam, rs, hits, kept)
}

// List consumes ranges.
func (rs *Ranges) List(hits []int32) int { return rs.listGo(hits) }

// Enclose finds the box.
func (t *Tile) Enclose(lanes uint32, solid bool, b *Box) bool { return t.encloseGo(lanes, solid, b) }
