package sweep

import (
	"slices"
	"sync"
)

// queue hands out runs in batches, and takes back what a batch leaves undone.
type queue struct {
	mu      sync.Mutex
	changed sync.Cond
	parts   [][]int32 // The runs that wait. The last part goes first.
	out     int       // How many batches may yet give something back.
}

func newQueue(runs []int32) *queue {
	q := &queue{parts: [][]int32{runs}}
	q.changed.L = &q.mu
	return q
}

// take returns up to n runs, or none if the queue is empty for good. Each batch needs one call of release.
func (q *queue) take(n int) []int32 {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.parts) == 0 {
		if q.out == 0 {
			return nil
		}
		q.changed.Wait()
	}
	last := len(q.parts) - 1
	batch := q.parts[last][:min(n, len(q.parts[last]))]
	if q.parts[last] = q.parts[last][len(batch):]; len(q.parts[last]) == 0 {
		q.parts = q.parts[:last]
	}
	q.out++
	return batch
}

// giveBack puts runs at the head of the queue.
func (q *queue) giveBack(runs []int32) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(runs) > 0 {
		q.parts = append(q.parts, runs)
		q.changed.Broadcast()
	}
}

// release says that other takers need not wait for any more of a batch to be given back.
func (q *queue) release() {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.out--; q.out == 0 {
		q.changed.Broadcast()
	}
}

// rest returns the runs that still wait, once nobody is using the queue.
func (q *queue) rest() []int32 { return slices.Concat(q.parts...) }
