package routines

import (
	"github.com/shoal/shoal/asm/shoalimpl"
	"github.com/shoal/shoal/internal/periodic"
)

// MaxRanges is the most ranges that a filter is given at once.
const MaxRanges = 31

// Range is the points from Lo up to Hi.
type Range struct{ Lo, Hi int32 }

// Ranges is a queue of ranges, At[Next:Len], which a filter consumes from the front.
type Ranges struct {
	At        [MaxRanges + 1]Range // Assembly reads one past the last.
	Next, Len int
}

// Empty reports whether all ranges are consumed.
func (rs *Ranges) Empty() bool { return rs.Next >= rs.Len }

// Points are positions for filters to search.
type Points struct {
	// At holds a column for each axis; in 2D, At[2] is nil. Filters read whole vectors, so each column has [MaxLanes]
	// elements of capacity past its length.
	At [3][]float32 `slot:"positions"`
	// Period is the length of each periodic axis, and +Inf for the others.
	Period [3]float32
}

// Box holds queries: their positions lie between Lo and Hi, and their radii between MinR and R.
type Box struct {
	Lo   [3]float32
	MinR float32
	Hi   [3]float32
	R    float32
}

// include widens b to hold another box. It takes no care of NaN, as min and max would at several times the cost.
func (b *Box) include(other *Box) {
	widen := func(lo, hi *float32, least, most float32) {
		if least < *lo {
			*lo = least
		}
		if most > *hi {
			*hi = most
		}
	}
	for axis := range b.Lo {
		widen(&b.Lo[axis], &b.Hi[axis], other.Lo[axis], other.Hi[axis])
	}
	widen(&b.MinR, &b.R, other.MinR, other.R)
}

// take removes up to n points from the front range.
func (rs *Ranges) take(n int) (lo, hi int32) {
	front := &rs.At[rs.Next]
	lo, hi = front.Lo, front.Hi
	if int(hi-lo) <= n {
		rs.Next++
		return lo, hi
	}
	front.Lo += int32(n)
	return lo, front.Lo
}

func one(b bool) int {
	if b {
		return 1
	}
	return 0
}

func (p *Points) nearGo(b *Box, seam bool, rs *Ranges, hits []int32, d2 []float32) (n int) {
	d2 = d2[:len(hits)]
	for !rs.Empty() && len(hits)-n >= shoalimpl.MaxLanes {
		lo, hi := rs.take(len(hits) - n)
		switch {
		case seam:
			n += p.nearSeam(b, lo, hi, hits[n:], d2[n:])
		case p.At[2] == nil:
			n = near2D(&p.At, lo, hi, b.Lo[0], b.Lo[1], b.R*b.R, hits, d2, n)
		default:
			n = near3D(&p.At, lo, hi, b.Lo[0], b.Lo[1], b.Lo[2], b.R*b.R, hits, d2, n)
		}
	}
	return n
}

// near2D and near3D add the hits from lo up to hi to the first n. They store every point and count only the hits, since no
// branch predictor can tell which those are.
func near2D(at *[3][]float32, lo, hi int32, x, y, r2 float32, hits []int32, d2 []float32, n int) int {
	xs, ys := at[0][:hi], at[1][:hi]
	d2 = d2[:len(hits)]
	for i := uint(lo); i < uint(len(xs)); i++ {
		dx, dy := xs[i]-x, ys[i]-y
		d := float32(dx*dx) + float32(dy*dy)
		hits[n], d2[n] = int32(i), d
		n += one(d <= r2)
	}
	return n
}

func near3D(at *[3][]float32, lo, hi int32, x, y, z, r2 float32, hits []int32, d2 []float32, n int) int {
	xs, ys, zs := at[0][:hi], at[1][:hi], at[2][:hi]
	d2 = d2[:len(hits)]
	for i := uint(lo); i < uint(len(xs)); i++ {
		dx, dy, dz := xs[i]-x, ys[i]-y, zs[i]-z
		d := float32(dx*dx) + float32(dy*dy) + float32(dz*dz)
		hits[n], d2[n] = int32(i), d
		n += one(d <= r2)
	}
	return n
}

func (p *Points) nearSeam(b *Box, lo, hi int32, hits []int32, d2 []float32) (n int) {
	half := [3]float32{p.Period[0] / 2, p.Period[1] / 2, p.Period[2] / 2}
	square := func(axis int, i int32) float32 {
		d := periodic.Shorter(p.At[axis][i]-b.Lo[axis], half[axis], p.Period[axis])
		return float32(d * d)
	}
	for i := lo; i < hi; i++ {
		d := square(0, i) + square(1, i)
		if p.At[2] != nil {
			d += square(2, i)
		}
		hits[n], d2[n] = i, d
		n += one(d <= b.R*b.R)
	}
	return n
}

// gap returns the least squared distance from point i to the box. Each step is a monotone function of the same step in a
// query's own distance, so rounding never puts it above that.
func (p *Points) gap(b *Box, seam bool, i int32) (d2 float32) {
	for axis, column := range p.At {
		if column == nil {
			break
		}
		below, above := b.Lo[axis]-column[i], column[i]-b.Hi[axis]
		d := max(below, above, 0)
		if around := p.Period[axis] + min(below, above); seam && around < d {
			d = around
		}
		d2 += float32(d * d)
	}
	return d2
}

func (p *Points) nearBoxGo(b *Box, seam bool, rs *Ranges, hits []int32, kept *Kept) (n int) {
	for !rs.Empty() && len(hits)-n >= shoalimpl.MaxLanes {
		for i, hi := rs.take(len(hits) - n); i < hi; i++ {
			if p.gap(b, seam, i) > b.R*b.R {
				continue
			}
			for axis, column := range p.At {
				if kept != nil && column != nil {
					kept[axis][n] = column[i]
				}
			}
			hits[n] = i
			n++
		}
	}
	return n
}

// Kept holds the positions of a batch's hits, by axis, with room for whole vectors.
type Kept [3][shoalimpl.MaxHits + 2*shoalimpl.MaxLanes]float32

func (rs *Ranges) listGo(hits []int32) (n int) {
	for !rs.Empty() && len(hits)-n >= 2*shoalimpl.MaxLanes {
		for i, hi := rs.take(len(hits) - n); i < hi; i++ {
			hits[n] = i
			n++
		}
	}
	return n
}
