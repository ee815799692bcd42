package bulk

import (
	"fmt"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/internal/index"
)

// Query says who asks, and how far each looks.
type Query[F index.Float] struct {
	Radius F
	Radii  []F       // For each asker, in place of Radius.
	Askers Points[F] // In place of the search's own points.
	Except []int32   // For each asker, a row to leave out, or -1.

	// Whether the slices above are in use: an empty one is valid, when nobody asks.
	HasRadii, HasAskers, HasExcept bool

	Others    bool // Each point leaves itself out.
	Distances bool // Lists hold squared distances.
}

// check reports what is wrong with all but the askers' positions.
func (q *Query[F]) check(askers, points int) error {
	switch {
	case q.Others && (q.HasAskers || q.HasExcept):
		return fmt.Errorf("%w: Others goes with neither Of nor Except; give Except each asker's own row", ErrInvalidQuery)
	case q.HasRadii && len(q.Radii) != askers:
		return fmt.Errorf("%w: %d radii for %d askers", asm.ErrLength, len(q.Radii), askers)
	case q.HasExcept && len(q.Except) != askers:
		return fmt.Errorf("%w: %d rows to leave out, for %d askers", asm.ErrLength, len(q.Except), askers)
	}
	for i, r := range q.Radii {
		if !index.ValidReach(r) {
			return fmt.Errorf("asker %d: %w", i, index.CheckQuery(0, 0, 0, r))
		}
	}
	for i, row := range q.Except {
		if row < -1 || int(row) >= points {
			return fmt.Errorf("%w: asker %d leaves out row %d, of %d points", ErrInvalidQuery, i, row, points)
		}
	}
	return index.CheckQuery(0, 0, 0, q.Radius)
}
