package scanner

import (
	"iter"

	"github.com/shoal/shoal/asm/shoalimpl"
	"github.com/shoal/shoal/internal/index"
	"github.com/shoal/shoal/internal/nearest"
	"github.com/shoal/shoal/internal/sized"
	"github.com/shoal/shoal/internal/tiling"
)

// Site is a [Source] as one kind of loop searches it. It implements [tiling.Search].
type Site struct {
	*Source
	Senders *Senders     // Not nil if the loop reads them.
	Tiers   *sized.Tiers // Not nil if the points have radii. The candidates are then places in it.
	// Finders is not nil if the loop asks for the nearest points, with [nearest.Ask]. The candidates are then places in the
	// index's input, and come in order of distance.
	Finders *nearest.Pool
}

// Len implements [tiling.Search].
func (s *Site) Len() int {
	if s.Tiers != nil {
		return len(s.Tiers.Order)
	}
	return s.Source.Len()
}

// NewScanner implements [tiling.Search].
func (s *Site) NewScanner() tiling.Scanner {
	if s.Finders != nil {
		return &nearestScanner{Scanner: Scanner{ix: &s.Index}}
	}
	scanner := s.Source.NewScanner()
	if s.Tiers != nil {
		scanner = &tierScanner{Scanner: Scanner{ix: &s.Index}, tiers: s.Tiers}
	}
	if s.Senders != nil {
		scanner = &sendersScanner{scanner, s.Senders}
	}
	return scanner
}

type sendersScanner struct {
	tiling.Scanner
	senders *Senders
}

func (s *sendersScanner) Next(t *shoalimpl.Tile) error {
	if err := s.senders.need(); err != nil {
		return err
	}
	return s.Scanner.Next(t)
}

// query is where a loop in plain Go has come to.
type query struct {
	sized.Probe
	found *nearest.Finder // Until the loop ends.
	given bool            // The loop has had what was found.
}

// probe is the plain-Go form of the loop that compiled rules get from a scanner.
func (s *Site) probe(x, y, z, r float32) iter.Seq[tiling.Candidate] {
	return func(yield func(tiling.Candidate) bool) {
		var p query
		for s.aim(&p, x, y, z, r); s.more(&p); {
			hits, c := s.next(&p), tiling.Candidate{X: p.Box.Lo[0], Y: p.Box.Lo[1], Z: p.Box.Lo[2], Seam: p.Seam}
			for _, i := range hits {
				if !yield(tiling.Candidate{Index: i, X: c.X, Y: c.Y, Z: c.Z, Seam: c.Seam}) {
					s.release(&p)
					return
				}
			}
		}
		s.release(&p)
	}
}

func (s *Site) release(p *query) {
	if p.found != nil {
		s.Finders.Put(p.found)
	}
}

// aim panics if the query cannot be answered.
func (s *Site) aim(p *query, x, y, z, r float32) {
	if !index.ValidQuery(x, y, z, r) {
		panic(index.CheckQuery(x, y, z, r))
	}
	if s.Source == nil || !s.Index.Built() {
		panic(index.ErrNotBuilt)
	}
	if s.Senders != nil {
		if err := s.Senders.need(); err != nil {
			panic(err)
		}
	}
	switch {
	case s.Finders != nil:
		s.Index.Aim(&p.Cursor, x, y, z, 0) // That wraps the position.
		r, k := nearest.Asked(r)
		p.found, p.Seam = s.Finders.Find(&s.Index, x, y, z, r, k), s.Index.Periodic
	case s.Tiers != nil:
		p.Aim(s.Tiers, x, y, z, r)
	default:
		s.Index.Aim(&p.Cursor, x, y, z, r)
	}
}

func (s *Site) more(p *query) bool {
	if s.Tiers != nil {
		return p.More(s.Tiers)
	}
	more := p.Probe.Probe.More(&s.Index)
	if p.found != nil {
		return !p.given
	}
	return more
}

func (s *Site) next(p *query) []int32 {
	if s.Tiers != nil {
		return p.Hits[:p.Next(s.Tiers)]
	}
	if p.given = p.found != nil; p.given {
		return p.found.Rows
	}
	return p.Hits[:p.Probe.Probe.Next(&s.Index)]
}
