package routines

import (
	"math"
	"slices"

	"github.com/shoal/shoal/asm/shoalimpl"
)

// Yield is what a [Sieve] reports of the candidates that are near a probe.
type Yield int

// The yields. All of them add to the probes' counts, and pass over a probe's own row.
const (
	// YieldCounts reports no more than that.
	YieldCounts Yield = iota
	// YieldRows reports their rows.
	YieldRows
	// YieldDistances reports their squared distances too.
	YieldDistances
	// YieldPairs offers probe i only the candidates after the i-th. It reports the lesser of its row and theirs as a first,
	// the greater as a row, and the squared distance.
	YieldPairs
)

// Probes are the queries of a tile. Assembly relies on the order of the fields.
type Probes struct {
	At    [3][shoalimpl.MaxLanes]float32
	Limit [shoalimpl.MaxLanes]float32 // The greatest squared distance that is near.
	Row   [shoalimpl.MaxLanes]int32
	Count [shoalimpl.MaxLanes]int32
}

// Found is what a sieve has reported, probe after probe, each in the order of the candidates. Columns that a yield does not
// report are left alone; the others must be of one length.
type Found struct {
	Rows, Firsts []int32
	D2           []float32
}

// Sieve holds the candidates of a tile side by side, and finds those near each of its probes. That suits results that are
// lists: with one probe at a time, each list comes out in one piece.
type Sieve struct {
	Dims   int        // 2 or 3.
	Wraps  bool       // Whether offsets may need wrapping.
	Period [3]float32 // +Inf for an open axis.

	at   [3][]float32
	rows []int32
}

// siftChunk is the most candidates in one call to assembly. It is a whole number of vectors.
const siftChunk = 4096

// Len returns the number of candidates.
func (s *Sieve) Len() int { return len(s.rows) }

// Reset drops the candidates.
func (s *Sieve) Reset() { s.rows = s.rows[:0] }

// Add appends the first positions that a filter kept, and returns their rows for the caller to fill in.
func (s *Sieve) Add(at *Kept, count int) (rows []int32) {
	n, grown := len(s.rows), len(s.rows)+count
	if grown+2*shoalimpl.MaxLanes > cap(s.rows) {
		s.rows = slices.Grow(s.rows, count+2*shoalimpl.MaxLanes)
		for axis, column := range s.at {
			s.at[axis] = append(column, make([]float32, cap(s.rows)-len(column))...)
		}
	}
	for axis, column := range s.at[:s.Dims] {
		copy(column[n:], at[axis][:count])
	}
	*(*[2 * shoalimpl.MaxLanes]float32)(s.at[0][grown:]) = nowhere
	s.rows = s.rows[:grown]
	return s.rows[n:]
}

// nowhere pads the candidates: it is near no probe.
var nowhere = [2 * shoalimpl.MaxLanes]float32(slices.Repeat([]float32{float32(math.NaN())}, 2*shoalimpl.MaxLanes))

// Sift tests probes first to end-1 against the candidates, and appends to out.
func (s *Sieve) Sift(yield Yield, p *Probes, first, end int, out *Found) {
	if len(p.Row[first:end]) == 0 || s.Len() == 0 {
		return
	}
	if s.Len() <= siftChunk {
		s.sift(yield, p, first, end, min(yield.start(first), s.Len()), s.Len(), out)
		return
	}
	for i := first; i < end; i++ {
		for from := yield.start(i); from < s.Len(); from += siftChunk {
			s.sift(yield, p, i, i+1, from, min(from+siftChunk, s.Len()), out)
		}
	}
}

// start returns the first candidate that a probe is offered.
func (y Yield) start(probe int) int {
	if y == YieldPairs {
		return probe + 1
	}
	return 0
}

// spare returns room for n more elements after a column's end.
func spare[T any](column *[]T, n int) []T {
	if cap(*column)-len(*column) < n {
		*column = slices.Grow(*column, max(n, len(*column)/2))
	}
	return (*column)[len(*column) : len(*column)+n]
}

// sift offers the first probe the candidates from to to-1. For pairs, each further probe starts one later.
func (s *Sieve) sift(yield Yield, p *Probes, first, end, from, to int, out *Found) {
	var room Found
	switch most := (end-first)*(to-from) + shoalimpl.MaxLanes; yield {
	case YieldPairs:
		room.Firsts = spare(&out.Firsts, most)
		fallthrough
	case YieldDistances:
		room.D2 = spare(&out.D2, most)
		fallthrough
	case YieldRows:
		room.Rows = spare(&out.Rows, most)
	default:
		yield = YieldCounts
	}
	found, done := s.siftVectors(yield, p, first, end, from, to, &room)
	for i := first; i < end && !done; i++ {
		kept := s.siftGo(yield, p, i, min(from+yield.start(i)-yield.start(first), to), to, &room, found)
		p.Count[i] += int32(kept)
		found += kept
	}
	out.Rows = out.Rows[:len(out.Rows)+min(found, len(room.Rows))]
	out.Firsts = out.Firsts[:len(out.Firsts)+min(found, len(room.Firsts))]
	out.D2 = out.D2[:len(out.D2)+min(found, len(room.D2))]
}

// siftGo is the routine's twin, for one probe. It writes to room from place on, and returns how many it found.
func (s *Sieve) siftGo(yield Yield, p *Probes, probe, from, to int, room *Found, place int) int {
	rows := s.rows[from:to]
	xs, ys, zs := s.at[0][from:][:len(rows)], s.at[1][from:][:len(rows)], s.at[2][from:][:len(rows)]
	x, y, z, limit, own := p.At[0][probe], p.At[1][probe], p.At[2][probe], p.Limit[probe], p.Row[probe]
	n := place
	for j, row := range rows {
		dx, dy, dz := xs[j]-x, ys[j]-y, float32(0)
		if s.Dims == 3 {
			dz = zs[j] - z
		}
		if s.Wraps {
			dx, dy = shorterWay(dx, s.Period[0]), shorterWay(dy, s.Period[1])
			if s.Dims == 3 {
				dz = shorterWay(dz, s.Period[2])
			}
		}
		d2 := float32(dx*dx) + float32(dy*dy) + float32(dz*dz)
		// Every candidate is written, and only a near one is kept, which spares a branch that cannot be predicted.
		near := 0
		if d2 <= limit {
			near = 1
		}
		switch yield {
		case YieldPairs:
			room.Firsts[n], room.Rows[n], room.D2[n] = min(row, own), max(row, own), d2
		case YieldDistances:
			room.D2[n] = d2
			fallthrough
		case YieldRows:
			room.Rows[n] = row
		}
		if row == own && yield != YieldPairs {
			near = 0
		}
		n += near
	}
	return n - place
}

// shorterWay returns the size of an offset around a periodic axis. Past half the period, the subtraction is exact.
func shorterWay(d, period float32) float32 {
	d = math.Float32frombits(math.Float32bits(d) &^ (1 << 31))
	if around := period - d; around < d {
		return around
	}
	return d
}
