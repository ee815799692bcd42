package routines

import (
	"math"
	"unsafe"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/asm/shoalimpl"
)

// searchRun is the most elements of a column that one call to assembly takes.
const searchRun = 1 << 16

// wholeVectors returns how many of n elements assembly should take next, or 0 to leave them to the twin.
func wholeVectors(isa asm.ISA, n int) int {
	if isa == asm.Portable {
		return 0
	}
	return min(n&^(shoalimpl.MaxLanes-1), searchRun)
}

// Bin sets each key to the number of its point's bin, or to [Grid.Bins] for a point outside the grid. In 2D, z is nil.
// The columns are at least as long as keys.
func (g *Grid) Bin(keys []int32, x, y, z []float32) {
	for isa := asm.Active(); ; {
		n := wholeVectors(isa, len(keys))
		if n == 0 {
			g.binGo(keys, x, y, z)
			return
		}
		first := unsafe.SliceData(z)
		x0, y0 := &x[0], &y[0]
		if x, y = x[n:], y[n:]; z != nil {
			z = z[n:]
		}
		if isa == asm.AVX512 {
			binAVX512(&g.Origin, &keys[0], x0, y0, first, n, g.Bins())
		} else {
			binAVX2(&g.Origin, &keys[0], x0, y0, first, n, g.Bins())
		}
		keys = keys[n:]
	}
}

// Bounds returns the least and the greatest value, or false if one is not finite. A zero is returned as +0.
// The bounds of nothing are +Inf and -Inf.
func Bounds(values []float32) (lo, hi float32, finite bool) {
	lo, hi = float32(math.Inf(1)), float32(math.Inf(-1))
	for isa := asm.Active(); ; {
		n := wholeVectors(isa, len(values))
		if n == 0 {
			lo, hi, finite = boundsGo(values, lo, hi)
			return lo + 0, hi + 0, finite
		}
		var least, most, nonFinite float32
		if isa == asm.AVX512 {
			least, most, nonFinite = boundsAVX512(&values[0], n)
		} else {
			least, most, nonFinite = boundsAVX2(&values[0], n)
		}
		if nonFinite != 0 {
			return 0, 0, false
		}
		lo, hi, values = min(lo, least), max(hi, most), values[n:]
	}
}

// Accumulate replaces each count by total plus the sum of the counts up to and including it.
func Accumulate(counts []int32, total int32) {
	for isa := asm.Active(); ; {
		n := wholeVectors(isa, len(counts))
		switch {
		case n == 0:
			accumulateGo(counts, total)
			return
		case isa == asm.AVX512:
			accumulateAVX512(&counts[0], n, total)
		default:
			accumulateAVX2(&counts[0], n, total)
		}
		total, counts = counts[n-1], counts[n:]
	}
}

// checkRanges passes on the count of a filter in assembly, which is negative if it met a range outside the points.
func checkRanges(n int) int {
	if n < 0 {
		panic("routines: range outside the points")
	}
	return n
}

// Near consumes ranges, and lists the points in them that lie within b.R of the one position b.Lo, with their squared
// distances. Offsets wrap if seam is set. It returns how many it has listed, and may write garbage past those.
//
// It stops early when fewer than [shoalimpl.MaxLanes] hits would fit, and after a bounded amount of work: call it until the ranges
// are empty. d2 is at least as long as hits.
func (p *Points) Near(b *Box, seam bool, rs *Ranges, hits []int32, d2 []float32) int {
	switch d2 = d2[:len(hits)]; asm.Active() {
	case asm.AVX512:
		return checkRanges(nearAVX512(&p.At, &b.Lo, seam, &rs.At[0].Lo, unsafe.SliceData(hits), len(hits), unsafe.SliceData(d2)))
	case asm.AVX2:
		return checkRanges(nearAVX2(&p.At, &b.Lo, seam, &rs.At[0].Lo, unsafe.SliceData(hits), len(hits), unsafe.SliceData(d2)))
	}
	return p.nearGo(b, seam, rs, hits, d2)
}

// NearBox is [Points.Near] for the points within b.R of anywhere in the box, and lists at most [shoalimpl.MaxHits].
// Unless kept is nil, it stores their positions there.
func (p *Points) NearBox(b *Box, seam bool, rs *Ranges, hits []int32, kept *Kept) int {
	hits = hits[:min(len(hits), shoalimpl.MaxHits)]
	switch positions := (*float32)(unsafe.Pointer(kept)); asm.Active() {
	case asm.AVX512:
		return checkRanges(nearBoxAVX512(&p.At, &b.Lo, seam, &rs.At[0].Lo, unsafe.SliceData(hits), len(hits), positions))
	case asm.AVX2:
		return checkRanges(nearBoxAVX2(&p.At, &b.Lo, seam, &rs.At[0].Lo, unsafe.SliceData(hits), len(hits), positions))
	}
	return p.nearBoxGo(b, seam, rs, hits, kept)
}

// List is [Points.Near] for all the points in the ranges. It needs twice the room.
func (rs *Ranges) List(hits []int32) int {
	switch asm.Active() {
	case asm.AVX512:
		return checkRanges(listAVX512(&rs.At[0].Lo, unsafe.SliceData(hits), len(hits)))
	case asm.AVX2:
		return checkRanges(listAVX2(&rs.At[0].Lo, unsafe.SliceData(hits), len(hits)))
	}
	return rs.listGo(hits)
}

// Enclose sets b to the box of the queries in some lanes, of which there is at least one. Unless hasZ, z counts as zero.
// It reports whether all their positions and radii are finite, and no radius negative. If not, b is garbage.
func Enclose(t *shoalimpl.Tile, lanes uint32, hasZ bool, b *Box) bool {
	switch isa := asm.Active(); {
	case isa == asm.AVX512:
		return encloseAVX512(&t.X, lanes, hasZ, &b.Lo)
	case isa == asm.Portable:
		return encloseGo(t, lanes, hasZ, b)
	case lanes < 1<<8:
		return encloseAVX2(&t.X, lanes, hasZ, &b.Lo)
	}
	// Bulk searches take 16 lanes on any CPU.
	var lower Box
	ok := encloseAVX2((*[shoalimpl.MaxLanes]float32)(unsafe.Pointer(&t.X[8])), lanes>>8, hasZ, &b.Lo)
	if lanes &= 1<<8 - 1; ok && lanes != 0 {
		ok = encloseAVX2(&t.X, lanes, hasZ, &lower.Lo)
		b.include(&lower)
	}
	return ok
}

// NearLanes is [Points.NearBox] for the box b of some of a tile's lanes, into the tile's hits. It costs about twice as
// much, and lists hardly a point that none of those lanes needs.
func (p *Points) NearLanes(t *shoalimpl.Tile, lanes uint32, b *Box, seam bool, rs *Ranges) int {
	var m mesh
	switch isa, hits := asm.Active(), t.Hits[:shoalimpl.MaxHits]; {
	case !m.cover(p, b, seam):
		return p.NearBox(b, seam, rs, hits, nil)
	case isa != asm.Portable && lanes < 1<<8: // Half the lanes are half the work, whatever the CPU.
		return checkRanges(nearLanesAVX2(&p.At, &m.corner, seam, &rs.At[0].Lo, &hits[0], len(hits), &t.X, lanes))
	case isa == asm.AVX512:
		return checkRanges(nearLanesAVX512(&p.At, &m.corner, seam, &rs.At[0].Lo, &hits[0], len(hits), &t.X, lanes))
	default:
		return p.nearLanesGo(t, lanes, &m, seam, rs, hits)
	}
}

// Cover sets rs to ranges that hold every point within reach of a box of valid queries, in ascending order.
// It reports false, and leaves rs alone, if the box is outside the table's limits or needs too many ranges.
func (t *Table) Cover(b *Box, rs *Ranges) bool {
	switch asm.Active() {
	case asm.AVX512:
		return coverAVX512(&t.origin, &b.Lo, &rs.At[0].Lo)
	case asm.AVX2:
		return coverAVX2(&t.origin, &b.Lo, &rs.At[0].Lo)
	}
	return t.coverGo(b, rs)
}

// Locate is [Enclose] of the active lanes and then [Table.Cover], in one call.
func (t *Table) Locate(tile *shoalimpl.Tile, hasZ bool, b *Box, rs *Ranges) bool {
	switch isa, lanes := asm.Active(), tile.Active; {
	case isa == asm.AVX512:
		return locateAVX512(&tile.X, lanes, hasZ, &b.Lo, &t.origin, &rs.At[0].Lo)
	case isa == asm.AVX2 && lanes < 1<<8:
		return locateAVX2(&tile.X, lanes, hasZ, &b.Lo, &t.origin, &rs.At[0].Lo)
	default:
		return Enclose(tile, lanes, hasZ, b) && t.Cover(b, rs)
	}
}
