package messaging

import (
	"math/bits"

	"github.com/shoal/shoal/internal/routines"
)

// Pairs is a block of pairs of points, as columns of one length. In each, I is the lesser row.
type Pairs struct {
	I, J []int32
	D2   []float32
}

// pairsPerBlock keeps a block in the first-level cache, along with its candidates.
const pairsPerBlock = 1024

// Pairs streams every pair of different points within a radius of each other, once, until yield returns false. Memory does
// not grow with the number of pairs. Their order depends only on the points, and on the search's radius and options.
//
// Yield runs on the caller's goroutine, as does the whole search. A block is never empty, and is valid until yield returns.
// Meanwhile other calls on the search fail with [ErrSearchBusy].
func (s *Search) Pairs(radius float32, yield func(Pairs) bool) error {
	p, err := s.prepare(Within(radius).Others())
	if err != nil {
		return err
	}
	s.streaming = true
	defer func() { s.streaming = false }()

	// The loop is spelt out here, and not handed to the pass, so that yield stays off the heap.
	f := p.finders[0]
	f.reset()
	for task := range p.tasks() {
		first := f.cut(task)
		for _, size := range f.sizes {
			for end := first + int(size); first < end; first += len(f.rows) {
				if f.load(first, end-first); !f.pair(yield) {
					return nil
				}
			}
		}
	}
	f.flush(yield)
	return nil
}

// pair pairs the first askers of the tile with the points after them, and trims the tile to those that it served. Then
// these askers are the sieve's first candidates, as [routines.YieldPairs] needs.
func (f *finder) pair(yield func(Pairs) bool) (more bool) {
	n := bits.TrailingZeros32(^f.gather(1<<len(f.rows)-1, int32(f.first)))
	f.rows = f.rows[:n]
	stride := n
	if f.sieve.Len() > pairsPerBlock {
		stride = 1
	}
	for lane := 0; lane < n; lane += stride {
		f.sieve.Sift(routines.YieldPairs, &f.probes, lane, lane+stride, &f.stage)
		if len(f.stage.Rows) >= pairsPerBlock && !f.flush(yield) {
			return false
		}
	}
	return true
}

func (f *finder) flush(yield func(Pairs) bool) (more bool) {
	block := Pairs{f.stage.Firsts, f.stage.Rows, f.stage.D2}
	f.reset()
	return len(block.I) == 0 || yield(block)
}
