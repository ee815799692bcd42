package space

import (
	"math"

	"github.com/shoal/shoal/internal/binning"
)

// binTable maps positions to bins. A box that would have far more bins than agents is folded: bins a whole table apart
// share a place in it. Memory then follows the agents, and a crowd in a corner of a vast box still spreads over the table.
type binTable struct {
	table     lattice
	along     [3]int64   // The bins along each side of the box: a multiple of the table's.
	perLength [3]float64 // Bins to a unit of length.
	last      [3]float64 // The last bin along each side.
	folded    bool
}

const (
	// binsPerAgent bounds the table.
	binsPerAgent = 4
	// minPlanned is the fewest agents that a table is laid out for.
	minPlanned = 1024
)

// newBinTable cuts a box into bins at least spacing wide.
func newBinTable(sides [3]float64, spacing float64, planned int) binTable {
	var b binTable
	var table [3]int64
	for axis, side := range sides {
		b.along[axis] = int64(min(max(side/spacing, 1), 1<<40))
		table[axis] = b.along[axis]
	}
	for float64(table[0])*float64(table[1])*float64(table[2]) > float64(binsPerAgent*planned) {
		longest := 0
		for axis, n := range table {
			if n >= table[longest] {
				longest = axis
			}
		}
		table[longest] /= 2
		b.folded = true
	}
	for axis, side := range sides {
		if b.along[axis] -= b.along[axis] % table[axis]; side > 0 {
			b.perLength[axis] = float64(b.along[axis]) / side
		}
		b.last[axis] = float64(b.along[axis] - 1)
	}
	b.table.size = Cell{int32(table[0]), int32(table[1]), int32(table[2])}
	return b
}

// bin returns the table's place for a position in the box.
func (b *binTable) bin(x, y, z float64) int32 {
	return b.table.index(Cell{
		modulo(binning.Nearest[int64](x*b.perLength[0], b.last[0]), b.table.size.X),
		modulo(binning.Nearest[int64](y*b.perLength[1], b.last[1]), b.table.size.Y),
		modulo(binning.Nearest[int64](z*b.perLength[2], b.last[2]), b.table.size.Z),
	})
}

// span returns the places along an axis, of n, for the positions within reach of v, and its seam if they cross it.
func (b *binTable) span(axis int, n int32, v, reach float64, periodic bool) (s span, seam seams) {
	lo, hi := int64(math.Floor((v-reach)*b.perLength[axis])), int64((v+reach)*b.perLength[axis])
	last := b.along[axis] - 1
	if !periodic {
		lo, hi = min(max(lo, 0), last), min(hi, last)
	} else if lo < 0 || hi > last {
		seam = seamX << axis
	}
	return wrappedSpan(lo, hi, n), seam
}
