package bulk

import (
	"math/bits"

	"github.com/shoal/shoal/internal/index"
	"github.com/shoal/shoal/internal/routines"
)

// Pairs is a block of pairs of points, as columns of one length. In each, I is the lesser row.
type Pairs[F index.Float] struct {
	I, J []int32
	D2   []F
}

// pairsPerBlock keeps a block in the first-level cache, along with its candidates.
const pairsPerBlock = 1024

// Pairs streams every pair of different points within a radius of each other, once, until yield returns false.
func (s *Search) Pairs(radius float32, yield func(Pairs[float32]) bool) error {
	q := Query[float32]{Radius: radius, Others: true}
	return s.eachTile(&q, func(w *worker) bool { return w.pair(yield) }, func(w *worker) { w.flush(yield) })
}

// eachTile has one worker load tile after tile, until serve returns false, and then finishes unless it did. Serve may trim
// the tile, and the next one starts with the rest.
func (s *Search) eachTile(q *Query[float32], serve func(w *worker) bool, finish func(w *worker)) error {
	p, err := s.begin(q, nil)
	if err != nil {
		return err
	}
	defer s.end()

	// The loop is spelt out here, and not handed to the pass, so that the functions stay off the heap.
	w := p.workers[0]
	w.reset()
	for task := range p.tasks() {
		first := w.cut(task)
		for _, size := range w.sizes {
			for end := first + int(size); first < end; first += len(w.rows) {
				if w.load(first, end-first); !serve(w) {
					return nil
				}
			}
		}
	}
	finish(w)
	return nil
}

// collectLeading collects the points from the tile's first asker on, and trims the tile to the askers that they serve. Then
// these askers are the first candidates, as [routines.ReportPairs] needs.
func (w *worker) collectLeading() {
	w.rows = w.rows[:bits.TrailingZeros32(^w.collect(1<<len(w.rows)-1, int32(w.first)))]
}

// pair pairs the first askers of the tile with the points after them.
func (w *worker) pair(yield func(Pairs[float32]) bool) (more bool) {
	w.collectLeading()
	n := len(w.rows)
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

func (w *worker) flush(yield func(Pairs[float32]) bool) (more bool) {
	found := Pairs[float32]{w.staged.Firsts, w.staged.Rows, w.staged.D2}
	w.reset()
	return len(found.I) == 0 || yield(found)
}
