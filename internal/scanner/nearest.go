package scanner

import (
	"math/bits"

	"github.com/shoal/shoal/asm/shoalimpl"
	"github.com/shoal/shoal/internal/index"
	"github.com/shoal/shoal/internal/nearest"
)

// nearestScanner gives one lane after another its nearest points, in order of distance. Its tiles' radii come from
// [nearest.Ask], and its hits are places in the index's input.
type nearestScanner struct {
	Scanner
	finder nearest.Finder
	rest   []int32 // What the lane being served has yet to get.
}

// Next implements [tiling.Scanner].
func (s *nearestScanner) Next(t *shoalimpl.Tile) error {
	if !s.ix.Built() {
		return index.ErrNotBuilt
	}
	if t.Fresh != 0 {
		if err := s.wrapLanes(t); err != nil {
			return err
		}
		s.waiting, s.rest = t.Active, nil
	}
	for len(s.rest) == 0 && s.waiting != 0 {
		s.Lanes = 1 << bits.TrailingZeros32(s.waiting)
		s.waiting &^= s.Lanes
		x, y, z, asked := s.query(t, s.Lanes)
		r, k := nearest.Asked(asked)
		s.finder.Find(s.ix, x, y, z, r, k)
		s.rest = s.finder.Rows
	}
	n := copy(t.Hits[:shoalimpl.MaxHits], s.rest)
	s.rest = s.rest[n:]
	t.Count, t.Lanes, t.Seam, t.More = uint32(n), s.Lanes, shoalimpl.Bit(s.ix.Periodic), shoalimpl.Bit(len(s.rest) > 0 || s.waiting != 0)
	return nil
}
