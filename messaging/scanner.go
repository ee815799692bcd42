package messaging

import (
	"math/bits"

	"github.com/shoal/shoal/asm/shoalimpl"
	"github.com/shoal/shoal/internal/routines"
	"github.com/shoal/shoal/internal/tiling"
)

// scanner answers tiles of queries for compiled rules. It serves a tile's lanes as one group if they lie close together,
// and otherwise one compact group after another.
type scanner struct {
	ix *index
	cursor
	lanes   uint32 // The group being served.
	waiting uint32 // The lanes not yet served.
	d2      [shoalimpl.MaxHits]float32
}

// NewScanner implements [tiling.Search].
func (ix *index) NewScanner() tiling.Scanner { return &scanner{ix: ix} }

// The sizes of tiles and groups, in row heights, or in radii if those are larger.
const (
	maxGap    = 3   // Between consecutive readers, along x.
	maxAcross = 2.5 // From a tile's first reader, along y and z.
	maxAlong  = 12  // From end to end, for a tile to be taken without a look inside.
)

func within(a, b, limit float32) bool { return a-b <= limit && b-a <= limit }

// Cut implements [tiling.Scanner].
func (s *scanner) Cut(sizes []uint8, x, y, z []float32, lanes int) []uint8 {
	pitch := s.ix.pitch
	if z == nil {
		z = y
	}
	y, z = y[:len(x)], z[:len(x)]
	beside := func(a, b int) bool { return within(y[a], y[b], maxAcross*pitch) && within(z[a], z[b], maxAcross*pitch) }
	for first := 0; first < len(x); {
		end := min(first+lanes, len(x))
		// Most tiles lie within a row, and their ends and middle show it. Next copes with any that only seem to.
		mid, last := (first+end)/2, end-1
		if !(x[mid] >= x[first]-pitch && x[last] >= x[mid]-pitch && x[last]-x[first] <= maxAlong*pitch && beside(first, last)) {
			n := first + 1
			for n < end && within(x[n], x[n-1], maxGap*pitch) && beside(first, n) {
				n++
			}
			end = n
		}
		sizes, first = append(sizes, uint8(end-first)), end
	}
	return sizes
}

// Next implements [tiling.Scanner].
func (s *scanner) Next(t *shoalimpl.Tile) error {
	ix := s.ix
	if t.Width == 1 && t.Fresh != 0 {
		if n, ok := ix.table.NearOne(t.X[0], t.Y[0], t.Z[0], t.R[0], t.Hits[:shoalimpl.MaxHits], s.d2[:]); ok {
			t.Count, t.Lanes, t.Seam, t.More = uint32(n), 1, 0, 0
			return nil
		}
	}
	located := t.Fresh != 0 && t.Width > 1 && ix.table.Locate(t, ix.dims == 3, &s.box, &s.ranges)
	switch {
	case located:
		s.serveAll(t) // The start of open, without the call.
	case t.Fresh == 0:
		s.resume(t)
	default:
		if err := s.open(t); err != nil {
			return err
		}
	}
	var n int
	switch hits := t.Hits[:shoalimpl.MaxHits]; {
	case s.lanes&(s.lanes-1) == 0:
		n = ix.Near(&s.box, s.seam, &s.ranges, hits, s.d2[:])
	case t.Cost*t.Width >= heavyCost:
		n = ix.NearLanes(t, s.lanes, &s.box, s.seam, &s.ranges)
	case t.Cost < lightCost && ix.dims == 2 && located && s.box.R > 0.8*ix.pitch:
		n = s.ranges.List(hits)
	default:
		n = ix.NearBox(&s.box, s.seam, &s.ranges, hits, nil)
	}
	t.Count, t.Lanes, t.Seam, t.More = uint32(n), s.lanes, flag(s.seam), flag(s.waiting != 0 || !s.done())
	return nil
}

// The kernel costs that pick a filter. The box filter drops about an eighth of the candidates in 2D, which is no gain to
// a light kernel, and two fifths in 3D. Testing each lane drops a quarter or a third of the rest. That pays sooner for
// wider tiles, so its threshold is for all the lanes together.
const lightCost, heavyCost = 14, 448

func (s *scanner) serveAll(t *shoalimpl.Tile) {
	s.lanes, s.waiting, s.seam, s.stage = t.Active, 0, false, finished
}

func (s *scanner) resume(t *shoalimpl.Tile) {
	if s.done() {
		s.nextGroup(t)
	} else if s.ranges.Empty() {
		s.ix.advance(&s.cursor)
	}
}

func flag(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}

// query returns what a lane asks.
func (s *scanner) query(t *shoalimpl.Tile, lanes uint32) (x, y, z, r float32) {
	lane := bits.TrailingZeros32(lanes) % shoalimpl.MaxLanes
	if s.ix.dims == 3 {
		z = t.Z[lane]
	}
	return t.X[lane], t.Y[lane], z, t.R[lane]
}

// open checks and wraps a tile's queries, and starts on its first group.
func (s *scanner) open(t *shoalimpl.Tile) error {
	ix, b := s.ix, &s.box
	if t.Active == 1 {
		x, y, z, r := s.query(t, 1)
		if !validQuery(x, y, z, r) {
			return checkQuery(x, y, z, r)
		}
		ix.aim(&s.cursor, x, y, z, r)
		t.X[0], t.Y[0], t.Z[0], s.lanes, s.waiting = b.Lo[0], b.Lo[1], b.Lo[2], 1, 0
		return nil
	}
	if ix.table.Locate(t, ix.dims == 3, b, &s.ranges) {
		s.serveAll(t)
		return nil
	}
	if !routines.Enclose(t, t.Active, ix.dims == 3, b) || ix.periodic && !ix.holdsBox(b) {
		if err := s.settle(t); err != nil {
			return err
		}
		routines.Enclose(t, t.Active, ix.dims == 3, b)
	}
	unit := ix.pitch
	if b.R > unit {
		unit = b.R
	}
	if b.Hi[0]-b.Lo[0] <= 2*maxAlong*unit && b.Hi[1]-b.Lo[1] <= 2*maxAcross*unit && b.Hi[2]-b.Lo[2] <= 2*maxAcross*unit {
		s.lanes, s.waiting = t.Active, 0
		ix.start(&s.cursor)
	} else {
		s.waiting = t.Active
		s.nextGroup(t)
	}
	return nil
}

func (ix *index) holdsBox(b *routines.Box) bool {
	for axis := range ix.axes {
		if a := &ix.axes[axis]; b.Lo[axis] < a.lo || b.Hi[axis] >= a.end {
			return false
		}
	}
	return true
}

// settle checks and wraps the tile's queries one at a time.
func (s *scanner) settle(t *shoalimpl.Tile) error {
	for lanes, axes := t.Active, &s.ix.axes; lanes != 0; lanes &= lanes - 1 {
		x, y, z, r := s.query(t, lanes)
		if !validQuery(x, y, z, r) {
			return checkQuery(x, y, z, r)
		}
		lane := bits.TrailingZeros32(lanes)
		t.X[lane], t.Y[lane], t.Z[lane] = axes[0].wrap(x), axes[1].wrap(y), axes[2].wrap(z)
	}
	return nil
}

// nextGroup starts on the first lane that is waiting, and on those near it.
func (s *scanner) nextGroup(t *shoalimpl.Tile) {
	x, y, z, r := s.query(t, s.waiting)
	unit := max(r, s.ix.pitch)
	s.lanes = 0
	for lanes := s.waiting; lanes != 0; lanes &= lanes - 1 {
		u, v, w, _ := s.query(t, lanes)
		if within(u, x, maxAlong*unit) && within(v, y, maxAcross*unit) && within(w, z, maxAcross*unit) {
			s.lanes |= lanes & -lanes
		}
	}
	s.waiting &^= s.lanes
	routines.Enclose(t, s.lanes, s.ix.dims == 3, &s.box)
	s.ix.start(&s.cursor)
}
