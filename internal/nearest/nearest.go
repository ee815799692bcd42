// Package nearest finds the k points of an index that are nearest to a position.
//
// It looks as far as sufficed for the query before, and then further until it has k. No nearer point can then lie outside, so
// the guess decides only the speed.
package nearest

import (
	"math"
	"sync"

	"github.com/shoal/shoal/internal/buffer"
	"github.com/shoal/shoal/internal/index"
	"github.com/shoal/shoal/internal/routines"
)

// Look returns the radius to search with, where a query's own radius is the limit. A second look costs more than a slightly
// wider first one.
func Look(wanted, limit float32) float32 {
	if wanted*1.1 >= limit {
		return limit
	}
	return wanted
}

// Widening returns how much further to look, after finding too few.
func Widening(found, k int) float32 {
	if 2*found > k {
		return 1.3
	}
	return 2
}

// Guess returns how far to look next, given the last guess and the squared distance to the k-th point. The count within that
// distance varies by about its root, so a margin of a few roots makes second looks rare. The guess grows slowly, lest one
// stray query spoil the next.
func Guess(ix *index.Index, last, d2 float32, k int) float32 {
	margin := 1 + 2.5/float32(ix.Dims)/float32(math.Sqrt(float64(k)))
	return max(min(float32(math.Sqrt(float64(d2)))*margin, 1.5*last, math.MaxFloat32), ix.RowHeight/64)
}

// Finder answers one query at a time. Its zero value is ready for use.
type Finder struct {
	Rows []int32   // The answer, as places in the index's input, by squared distance and then by row.
	D2   []float32 // Their squared distances.

	probe  index.Probe
	sorter routines.Sorter
	guess  float32
}

// Find answers a valid query for the k nearest points within r.
func (f *Finder) Find(ix *index.Index, x, y, z, r float32, k int) {
	f.Rows, f.D2 = f.Rows[:0], f.D2[:0]
	if k = min(k, ix.Len()); k == 0 {
		return
	}
	if f.guess == 0 {
		f.guess = ix.RowHeight
	}
	look := Look(f.guess, r)
	for f.collect(ix, x, y, z, look); len(f.Rows) < k && look < r; f.collect(ix, x, y, z, look) {
		look = Look(look*Widening(len(f.Rows), k), r)
	}
	n, farthest := min(k, len(f.Rows)), look*look
	f.sorter.Least(n, f.Rows, f.D2)
	if f.Rows, f.D2 = f.Rows[:n], f.D2[:n]; n == k {
		farthest = f.D2[k-1]
	}
	f.guess = Guess(ix, f.guess, farthest, k)
}

func (f *Finder) collect(ix *index.Index, x, y, z, r float32) {
	p, rows, d2 := &f.probe, f.Rows[:0], f.D2[:0]
	for ix.Aim(&p.Cursor, x, y, z, r); p.More(ix); {
		n := p.Next(ix)
		rows, d2 = buffer.Grow(rows, n), append(buffer.Grow(d2, n), p.D2[:n]...)
		for _, i := range p.Hits[:n] {
			rows = append(rows, ix.Order[i])
		}
	}
	f.Rows, f.D2 = rows, d2
}

// Pool lends finders to readers in plain Go, who may nest and run at once. Its zero value is ready for use.
type Pool struct{ idle sync.Pool }

// Find returns a finder that holds the answer to a valid query.
func (p *Pool) Find(ix *index.Index, x, y, z, r float32, k int) *Finder {
	f, ok := p.idle.Get().(*Finder)
	if !ok {
		f = new(Finder)
	}
	f.Find(ix, x, y, z, r, k)
	return f
}

// Put takes back a finder.
func (p *Pool) Put(f *Finder) { p.idle.Put(f) }
