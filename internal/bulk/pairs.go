package bulk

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

// Pairs streams every pair of different points within a radius of each other, once, until yield returns false.
func (s *Search) Pairs(radius float32, yield func(Pairs) bool) error {
	p, err := s.begin(&Query{Radius: radius, Others: true}, nil)
	if err != nil {
		return err
	}
	defer s.end()

	// The loop is spelt out here, and not handed to the pass, so that yield stays off the heap.
	w := p.workers[0]
	w.reset()
	for task := range p.tasks() {
		first := w.cut(task)
		for _, size := range w.sizes {
			for end := first + int(size); first < end; first += len(w.rows) {
				if w.load(first, end-first); !w.pair(yield) {
					return nil
				}
			}
		}
	}
	w.flush(yield)
	return nil
}

// pair pairs the first askers of the tile with the points after them, and trims the tile to those that it served. Then
// these askers are the first candidates, as [routines.ReportPairs] needs.
func (w *worker) pair(yield func(Pairs) bool) (more bool) {
	n := bits.TrailingZeros32(^w.collect(1<<len(w.rows)-1, int32(w.first)))
	w.rows = w.rows[:n]
	stride := n
	if w.candidates.Len() > pairsPerBlock {
		stride = 1
	}
	for lane := 0; lane < n; lane += stride {
		w.candidates.Match(routines.ReportPairs, &w.probes, lane, lane+stride, &w.staged)
		if len(w.staged.Rows) >= pairsPerBlock && !w.flush(yield) {
			return false
		}
	}
	return true
}

func (w *worker) flush(yield func(Pairs) bool) (more bool) {
	found := Pairs{w.staged.Firsts, w.staged.Rows, w.staged.D2}
	w.reset()
	return len(found.I) == 0 || yield(found)
}
