package messaging

import (
	"cmp"
	"iter"

	"github.com/shoal/shoal/internal/tiling"
)

// probe answers one query from plain Go, in batches. It lives on its reader's stack, so reads can nest and run at once.
type probe struct {
	cursor
	hits [batchSize]int32
	d2   [batchSize]float32
}

// batchSize trades the cost of zeroing a probe against that of a second batch.
const batchSize = 80

// aim starts a cursor on a single valid query.
func (ix *index) aim(c *cursor, x, y, z, r float32) {
	if ix.periodic {
		x, y, z = ix.axes[0].wrap(x), ix.axes[1].wrap(y), ix.axes[2].wrap(z)
	}
	b := &c.box
	b.Lo[0], b.Lo[1], b.Lo[2], b.MinR = x, y, z, r
	b.Hi[0], b.Hi[1], b.Hi[2], b.R = x, y, z, r
	ix.start(c)
}

// next finds the next batch of messages within the radius, and returns its size, which may be zero.
func (p *probe) next(ix *index) int {
	if p.ranges.Empty() {
		ix.advance(&p.cursor)
	}
	return ix.Near(&p.box, p.seam, &p.ranges, p.hits[:], p.d2[:])
}

// nearby must stay within the compiler's budget for inlining, or each query allocates. So it spells out validQuery, and
// leaves finding the cause to the error.
func (l *spatial[M]) nearby(x, y, z, r float32) iter.Seq2[*M, float32] {
	if !l.finalized || !(float32(0*x)+float32(0*y)+float32(0*z)+float32(0*r) <= r) {
		panic(readError{x, y, z, r})
	}
	return func(yield func(*M, float32) bool) {
		if !l.finalized {
			panic(ErrNotFinalized)
		}
		var p probe
		for l.index.aim(&p.cursor, x, y, z, r); !p.done(); {
			for k, i := range p.hits[:p.next(&l.index)] {
				if !yield(&l.sorted[i], p.d2[k]) {
					return
				}
			}
		}
	}
}

// readError is a query that was refused: for itself, or else since the list was not finalized.
type readError struct{ x, y, z, r float32 }

func (e readError) Error() string { return e.Unwrap().Error() }

func (e readError) Unwrap() error { return cmp.Or(checkQuery(e.x, e.y, e.z, e.r), ErrNotFinalized) }

// offers is the plain-Go form of the loop that compiled rules get from a scanner.
func (ix *index) offers(x, y, z, r float32) iter.Seq[tiling.Candidate] {
	return func(yield func(tiling.Candidate) bool) {
		if !validQuery(x, y, z, r) {
			panic(checkQuery(x, y, z, r))
		}
		var p probe
		ix.aim(&p.cursor, x, y, z, r)
		c := tiling.Candidate{X: p.box.Lo[0], Y: p.box.Lo[1], Z: p.box.Lo[2], Seam: p.seam}
		for !p.done() {
			for _, i := range p.hits[:p.next(ix)] {
				if !yield(tiling.Candidate{Index: i, X: c.X, Y: c.Y, Z: c.Z, Seam: c.Seam}) {
					return
				}
			}
		}
	}
}
