// Package scanner serves a spatial index to rules. It puts readers in the index's order, cuts them into tiles, and gives
// each tile its candidates in batches.
package scanner

import (
	"math/bits"

	"github.com/shoal/shoal/asm/shoalimpl"
	"github.com/shoal/shoal/internal/index"
	"github.com/shoal/shoal/internal/routines"
)

// Scanner answers tiles of queries. It serves a tile's lanes as one group if they lie close together, and otherwise one
// compact group after another.
type Scanner struct {
	ix *index.Index
	index.Cursor
	Lanes   uint32 // The group being served.
	waiting uint32 // The lanes not yet served.
	d2      [shoalimpl.MaxHits]float32
}

// Init readies a zero scanner. It stays valid when the index is built again.
func (s *Scanner) Init(ix *index.Index) { s.ix = ix }

// The sizes of tiles and groups, in row heights, or in radii if those are larger.
const (
	maxGap    = 3                   // Between consecutive readers, along x.
	maxAcross = index.CompactAcross // From a tile's first reader, along y and z.
	maxAlong  = index.CompactAlong  // From end to end, for a tile to be taken without a look inside.
)

func within(a, b, limit float32) bool { return a-b <= limit && b-a <= limit }

// Cut implements [tiling.Scanner].
func (s *Scanner) Cut(sizes []uint8, x, y, z []float32, lanes int) []uint8 {
	height := s.ix.RowHeight
	if z == nil {
		z = y
	}
	y, z = y[:len(x)], z[:len(x)]
	beside := func(a, b int) bool {
		return within(y[a], y[b], maxAcross*height) && within(z[a], z[b], maxAcross*height)
	}
	for first := 0; first < len(x); {
		end := min(first+lanes, len(x))
		// Most tiles lie within a row, and their ends and middle show it. Next copes with any that only seem to.
		mid, last := (first+end)/2, end-1
		if !(x[mid] >= x[first]-height && x[last] >= x[mid]-height && x[last]-x[first] <= maxAlong*height && beside(first, last)) {
			n := first + 1
			for n < end && within(x[n], x[n-1], maxGap*height) && beside(first, n) {
				n++
			}
			end = n
		}
		sizes, first = append(sizes, uint8(end-first)), end
	}
	return sizes
}

// Next implements [tiling.Scanner].
func (s *Scanner) Next(t *shoalimpl.Tile) error {
	ix := s.ix
	if !ix.Built() {
		return index.ErrNotBuilt
	}
	if t.Width == 1 && t.Fresh != 0 {
		if n, ok := ix.Table.NearOne(t.X[0], t.Y[0], t.Z[0], t.R[0], t.Hits[:shoalimpl.MaxHits], s.d2[:]); ok {
			t.Count, t.Lanes, t.Seam, t.More = uint32(n), 1, 0, 0
			return nil
		}
	}
	located := t.Fresh != 0 && t.Width > 1 && ix.Table.Locate(t, ix.Dims == 3, &s.Box, &s.Ranges)
	switch {
	case located:
		s.serveAll(t) // The start of Open, without the call.
	case t.Fresh == 0:
		s.resume(t)
	default:
		if err := s.Open(t); err != nil {
			return err
		}
	}
	var n int
	switch hits := t.Hits[:shoalimpl.MaxHits]; {
	case s.Lanes&(s.Lanes-1) == 0:
		n = ix.Near(&s.Box, s.Seam, &s.Ranges, hits, s.d2[:])
	case t.Cost*t.Width >= heavyCost:
		n = ix.NearLanes(t, s.Lanes, &s.Box, s.Seam, &s.Ranges)
	case t.Cost < lightCost && ix.Dims == 2 && located && s.Box.R > 0.8*ix.RowHeight:
		n = s.Ranges.List(hits)
	default:
		n = ix.NearBox(&s.Box, s.Seam, &s.Ranges, hits, nil)
	}
	t.Count, t.Lanes, t.Seam, t.More = uint32(n), s.Lanes, shoalimpl.Bit(s.Seam), shoalimpl.Bit(s.waiting != 0 || !s.Done())
	return nil
}

// The kernel costs that pick a filter. The box filter drops about an eighth of the candidates in 2D, which is no gain to
// a light kernel, and two fifths in 3D. Testing each lane drops a quarter or a third of the rest. That pays sooner for
// wider tiles, so its threshold is for all the lanes together.
const lightCost, heavyCost = 14, 448

func (s *Scanner) serveAll(t *shoalimpl.Tile) {
	s.Lanes, s.waiting = t.Active, 0
	s.SetCovered()
}

func (s *Scanner) resume(t *shoalimpl.Tile) {
	if s.Done() {
		s.nextGroup(t)
	} else if s.Ranges.Empty() {
		s.ix.Advance(&s.Cursor)
	}
}

// query returns what a lane asks.
func (s *Scanner) query(t *shoalimpl.Tile, lanes uint32) (x, y, z, r float32) {
	lane := bits.TrailingZeros32(lanes) % shoalimpl.MaxLanes
	if s.ix.Dims == 3 {
		z = t.Z[lane]
	}
	return t.X[lane], t.Y[lane], z, t.R[lane]
}

// Open checks and wraps a tile's queries, and starts on its first group.
func (s *Scanner) Open(t *shoalimpl.Tile) error {
	ix, b := s.ix, &s.Box
	if t.Active == 1 {
		x, y, z, r := s.query(t, 1)
		if !index.ValidQuery(x, y, z, r) {
			return index.CheckQuery(x, y, z, r)
		}
		ix.Aim(&s.Cursor, x, y, z, r)
		t.X[0], t.Y[0], t.Z[0], s.Lanes, s.waiting = b.Lo[0], b.Lo[1], b.Lo[2], 1, 0
		return nil
	}
	if ix.Table.Locate(t, ix.Dims == 3, b, &s.Ranges) {
		s.serveAll(t)
		return nil
	}
	if !routines.Enclose(t, t.Active, ix.Dims == 3, b) || ix.Periodic && !s.insideBox(b) {
		if err := s.wrapLanes(t); err != nil {
			return err
		}
		routines.Enclose(t, t.Active, ix.Dims == 3, b)
	}
	unit := ix.RowHeight
	if b.R > unit {
		unit = b.R
	}
	if b.Hi[0]-b.Lo[0] <= 2*maxAlong*unit && b.Hi[1]-b.Lo[1] <= 2*maxAcross*unit && b.Hi[2]-b.Lo[2] <= 2*maxAcross*unit {
		s.Lanes, s.waiting = t.Active, 0
		ix.Start(&s.Cursor)
	} else {
		s.waiting = t.Active
		s.nextGroup(t)
	}
	return nil
}

// insideBox reports whether the queries need no wrapping.
func (s *Scanner) insideBox(b *routines.Box) bool {
	for axis := range s.ix.Axes {
		if a := &s.ix.Axes[axis]; b.Lo[axis] < a.Lo || b.Hi[axis] >= a.End {
			return false
		}
	}
	return true
}

// wrapLanes checks and wraps the tile's queries one at a time.
func (s *Scanner) wrapLanes(t *shoalimpl.Tile) error {
	for lanes, axes := t.Active, &s.ix.Axes; lanes != 0; lanes &= lanes - 1 {
		x, y, z, r := s.query(t, lanes)
		if !index.ValidQuery(x, y, z, r) {
			return index.CheckQuery(x, y, z, r)
		}
		lane := bits.TrailingZeros32(lanes)
		t.X[lane], t.Y[lane], t.Z[lane] = axes[0].Wrap(x), axes[1].Wrap(y), axes[2].Wrap(z)
	}
	return nil
}

// nextGroup starts on the first lane that is waiting, and on those near it.
func (s *Scanner) nextGroup(t *shoalimpl.Tile) {
	x, y, z, r := s.query(t, s.waiting)
	unit := max(r, s.ix.RowHeight)
	s.Lanes = 0
	for lanes := s.waiting; lanes != 0; lanes &= lanes - 1 {
		u, v, w, _ := s.query(t, lanes)
		if within(u, x, maxAlong*unit) && within(v, y, maxAcross*unit) && within(w, z, maxAcross*unit) {
			s.Lanes |= lanes & -lanes
		}
	}
	s.waiting &^= s.Lanes
	routines.Enclose(t, s.Lanes, s.ix.Dims == 3, &s.Box)
	s.ix.Start(&s.Cursor)
}
