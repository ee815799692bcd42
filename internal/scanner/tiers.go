package scanner

import (
	"github.com/shoal/shoal/asm/shoalimpl"
	"github.com/shoal/shoal/internal/index"
	"github.com/shoal/shoal/internal/sized"
)

// tierScanner answers a tile from one tier after another, each with the reach of its widest point.
type tierScanner struct {
	Scanner
	tiers *sized.Tiers
	tier  int
	more  bool // The tier has another batch.
	radii [shoalimpl.MaxLanes]float32
}

// Cut implements [tiling.Scanner].
func (s *tierScanner) Cut(sizes []uint8, x, y, z []float32, lanes int) []uint8 {
	if len(s.tiers.List) > 0 {
		s.ix = s.tiers.List[0].Index
	}
	return s.Scanner.Cut(sizes, x, y, z, lanes)
}

// Next implements [tiling.Scanner].
func (s *tierScanner) Next(t *shoalimpl.Tile) error {
	list := s.tiers.List
	if len(list) == 0 {
		return index.ErrNotBuilt
	}
	if t.Fresh != 0 {
		s.tier, s.more, s.radii = -1, false, t.R
	}
	for {
		if t.Fresh = shoalimpl.Bit(!s.more); !s.more {
			s.tier++
			tier := list[s.tier]
			s.ix = tier.Index
			for lane, r := range s.radii[:t.Width] {
				t.R[lane] = tier.Reach(r)
			}
		}
		if err := s.Scanner.Next(t); err != nil {
			return err
		}
		s.more = t.More != 0
		if t.More = shoalimpl.Bit(s.more || s.tier < len(list)-1); t.Count > 0 || t.More == 0 {
			break
		}
	}
	if first := list[s.tier].First; first > 0 {
		for k := range t.Hits[:t.Count] {
			t.Hits[k] += first
		}
	}
	return nil
}
