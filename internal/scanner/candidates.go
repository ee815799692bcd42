//shoal:shared

package scanner

import (
	"iter"

	"github.com/shoal/shoal/internal/tiling"
)

// Candidates yields at least the points within r, in ascending order, unless the site is for the nearest ones.
//
//shoal:search
func (s *Site) Candidates(x, y, z, r float32) iter.Seq[tiling.Candidate] {
	return s.probe(x, y, z, r)
}
