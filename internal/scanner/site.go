package scanner

import (
	"iter"

	"github.com/shoal/shoal/asm/shoalimpl"
	"github.com/shoal/shoal/internal/index"
	"github.com/shoal/shoal/internal/tiling"
)

// Site is a [Source] as one kind of loop searches it. It implements [tiling.Search].
type Site struct {
	*Source
	Senders *Senders // Not nil if the loop reads them.
}

// NewScanner implements [tiling.Search].
func (s *Site) NewScanner() tiling.Scanner {
	if s.Senders == nil {
		return s.Source.NewScanner()
	}
	return &sendersScanner{Scanner{ix: &s.Index}, s.Senders}
}

type sendersScanner struct {
	Scanner
	senders *Senders
}

func (s *sendersScanner) Next(t *shoalimpl.Tile) error {
	if err := s.senders.need(); err != nil {
		return err
	}
	return s.Scanner.Next(t)
}

// check reports why a query from plain Go cannot be answered.
func (s *Site) check(x, y, z, r float32) error {
	switch {
	case !index.ValidQuery(x, y, z, r):
		return index.CheckQuery(x, y, z, r)
	case s.Source == nil || !s.Index.Built():
		return index.ErrNotBuilt
	case s.Senders != nil:
		return s.Senders.need()
	}
	return nil
}

// probe is the plain-Go form of the loop that compiled rules get from a scanner.
func (s *Site) probe(x, y, z, r float32) iter.Seq[tiling.Candidate] {
	return func(yield func(tiling.Candidate) bool) {
		if err := s.check(x, y, z, r); err != nil {
			panic(err)
		}
		ix := &s.Index
		var p index.Probe
		ix.Aim(&p.Cursor, x, y, z, r)
		c := tiling.Candidate{X: p.Box.Lo[0], Y: p.Box.Lo[1], Z: p.Box.Lo[2], Seam: p.Seam}
		for p.More(ix) {
			for _, i := range p.Hits[:p.Next(ix)] {
				if !yield(tiling.Candidate{Index: i, X: c.X, Y: c.Y, Z: c.Z, Seam: c.Seam}) {
					return
				}
			}
		}
	}
}
