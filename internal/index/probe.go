package index

import "fmt"

// Probe answers one query from plain Go, in batches. It lives on its reader's stack, so reads can nest and run at once.
//
//	for ix.Aim(&p.Cursor, x, y, z, r); p.More(ix); {
//		for k, i := range p.Hits[:p.Next(ix)] { ... p.D2[k] ... }
//	}
type Probe struct {
	Cursor
	Hits [BatchSize]int32   // Places among the sorted points.
	D2   [BatchSize]float32 // Their squared distances.
}

// BatchSize trades the cost of zeroing a probe against that of a second batch.
const BatchSize = 80

var errChanged = fmt.Errorf("%w: it was cleared during a loop over it; finish reading first, or write a second list", ErrNotBuilt)

// Version returns a number that changes with the points.
func (ix *Index) Version() uint32 { return ix.version }

// CheckVersion panics if the points have changed since a loop over them began.
func (ix *Index) CheckVersion(version uint32) {
	if version != ix.version {
		panic(errChanged)
	}
}

// More reports whether there is another batch. It panics if the points have changed since it was aimed.
func (p *Probe) More(ix *Index) bool {
	ix.CheckVersion(p.version)
	return !p.Done()
}

// Next finds the next batch of points within the radius, and returns its size, which may be zero.
func (p *Probe) Next(ix *Index) int {
	if p.Ranges.Empty() {
		ix.Advance(&p.Cursor)
	}
	return ix.Near(&p.Box, p.Seam, &p.Ranges, p.Hits[:], p.D2[:])
}
