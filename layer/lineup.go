package layer

import (
	"github.com/shoal/shoal/asm"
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
	primed  bool // Whether streams holds this batch's. Only speed depends on it.
	drawing int  // How many turns in 256 have lately drawn, going by the last of each batch.
}

// call lines up the turns from first on, and returns their rows.
func (l *lineup) call(s *schedule, first int, ids []uint64) []uint32 {
	n := min(len(l.rows), s.turns-first)
	rows := l.rows[:n]
	if len(s.rows) > 0 {
		rows = s.rows[first : first+n]
	} else {
		for i := range rows {
			rows[i] = uint32(first + i)
		}
	}
	// A block of random words costs a fifth as much in a vector as on its own, and saves little without one.
	if l.primed = l.drawing > 192 || l.drawing > 64 && asm.Active() != asm.Portable; l.primed {
		for i, row := range rows {
			l.ids[i] = ids[row]
		}
		l.streams.Load(l.key, l.ids[:n])
	}
	return rows
}

// review notes whether the batch's last turn drew from its stream.
func (l *lineup) review(last *rng.Stream) {
	if l.drawing -= l.drawing / 8; last.Drawn() > 0 {
		l.drawing += 256 / 8
	}
}

// queued is here because Go inlines Queue.Len into generic code only for a model that imports its package.
func (l *lineup) queued() bool { return l.queue.Len() > 0 }
