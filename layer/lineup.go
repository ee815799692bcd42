package layer

import (
	"github.com/shoal/shoal/deferred"
	"github.com/shoal/shoal/rng"
)

// lineup readies a batch of turns. One turn cannot overlap the next, but their cache misses and first random numbers can.
type lineup struct {
	key     rng.Key
	queue   *deferred.Queue
	rows    [rng.BatchSize]uint32
	ids     [rng.BatchSize]uint64
	streams rng.Batch
	primed  bool   // Whether streams holds this batch's. Only speed depends on it.
	drawn   uint64 // By this batch's agents so far.
}

// worthPriming is the number of draws in a batch at which making every agent's first ones in vectors is the cheaper way.
const worthPriming = rng.BatchSize / 4

// call lines up the turns from first on, and returns their rows.
func (l *lineup) call(s *schedule, first int, ids []uint64) []uint32 {
	rows := l.rows[:min(len(l.rows), s.turns-first)]
	for i := range rows {
		row := s.row(first + i)
		rows[i], l.ids[i] = uint32(row), ids[row]
	}
	if l.primed, l.drawn = l.drawn >= worthPriming, 0; l.primed {
		l.streams.Load(l.key, l.ids[:len(rows)])
	}
	return rows
}

func (l *lineup) tally(s *rng.Stream) { l.drawn += s.Drawn() }

// queued is here because Go inlines Queue.Len into generic code only for a model that imports its package.
func (l *lineup) queued() bool { return l.queue.Len() > 0 }
