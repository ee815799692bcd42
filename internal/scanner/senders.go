package scanner

import (
	"errors"
	"sync"
	"sync/atomic"

	"github.com/shoal/shoal/internal/block"
	"github.com/shoal/shoal/internal/buffer"
	"github.com/shoal/shoal/internal/countsort"
	"github.com/shoal/shoal/parallel"
)

// Senders keeps who sent each point in the index's order, so that a kernel fetches that straight at a candidate's index.
// They are sorted only once a [Site] has needed them, so a list whose readers never ask spends no time on them.
type Senders struct {
	Sorted []uint64 `slot:"sorted"`

	unsorted []uint64
	order    []int32
	offered  bool // Sorted has room for the index's present points.
	wanted   bool // Some loop has asked, in this tick or an earlier one.
	ready    atomic.Bool
	first    sync.Mutex // The workers may all be the first to ask.
}

// Offer readies s for a step that reads. The senders are in the order of the index's input.
func (s *Senders) Offer(senders []uint64, order []int32, pool *parallel.Pool) {
	if s.offered {
		return
	}
	s.order, s.unsorted, s.Sorted, s.offered = order, senders, buffer.Resize(s.Sorted, len(order)), true
	if s.wanted {
		s.sort(pool)
	}
}

// Withdraw records that the points are gone.
func (s *Senders) Withdraw() {
	s.offered = false
	s.ready.Store(false)
}

func (s *Senders) sort(pool *parallel.Pool) {
	pool.Do(block.Count(len(s.Sorted)), (*sendersJob)(s))
	s.ready.Store(true)
}

type sendersJob Senders

func (s *sendersJob) Task(_, task int) {
	countsort.Gather(block.Of(s.Sorted, task), s.unsorted, block.Of(s.order, task))
}

var errNotOffered = errors.New("read the list through a port that is a field of the running rule")

// need makes Sorted valid.
func (s *Senders) need() error {
	if s.ready.Load() {
		return nil
	}
	return s.sortFirst()
}

func (s *Senders) sortFirst() error {
	s.first.Lock()
	defer s.first.Unlock()
	if !s.offered {
		return errNotOffered
	}
	if s.wanted = true; !s.ready.Load() {
		s.sort(nil)
	}
	return nil
}
