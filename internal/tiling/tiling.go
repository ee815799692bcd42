// Package tiling is the contract between the executor and a spatial index that serves tiles of readers.
package tiling

import (
	"github.com/shoal/shoal/asm/shoalimpl"
	"github.com/shoal/shoal/parallel"
)

// Candidate is a message that may lie within a query's radius.
//
// A method marked //shoal:search has the signature func(x, y, z, r float32) iter.Seq[Candidate], and a pointer receiver
// that is a [Search]. Plain Go runs its body. The compiler replaces a loop over it with batches from a [Scanner].
type Candidate struct {
	Index   int32   // The message's place in sorted order.
	X, Y, Z float32 // The query's position, wrapped into a periodic box.
	Seam    bool    // Whether the offset may need wrapping. The compiler builds the loop once for each value.
}

// Search is a finalized spatial index, as compiled rules see it.
type Search interface {
	// Len returns the number of messages. Every candidate's index is below it.
	Len() int
	// NewScanner returns a scanner for one loop on one worker. It stays valid from tick to tick.
	NewScanner() Scanner
	// Order sorts readers at the given positions so that neighbours are consecutive. In 2D, z is nil. Only speed depends
	// on the result, so positions that are not finite are no error. The result is valid until the index next changes
	// or orders.
	Order(x, y, z []float32, pool *parallel.Pool) Order
}

// Order is a permutation of readers.
type Order struct {
	Rows []int32      // The readers' rows, each once.
	At   [3][]float32 // Bit for bit their positions, in the order of Rows; nil where the index has none at hand.
}

// Scanner serves tiles of readers.
type Scanner interface {
	// Cut divides consecutive readers of an [Order] into tiles of 1 to lanes readers, and appends the tiles' sizes.
	Cut(sizes []uint8, x, y, z []float32, lanes int) []uint8
	// Next answers t with one batch. It fails if an active lane's position or radius is invalid.
	Next(t *shoalimpl.Tile) error
}
