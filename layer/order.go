package layer

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"slices"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/internal/store"
	"github.com/shoal/shoal/rng"
)

// Order is the order in which an agent step activates agents. A shuffle is fresh each tick, and depends on seed, tick,
// step, population and chunk alone.
type Order uint8

// The activation orders. A chunk is [ChunkRows] consecutive rows, so that the two orders in the middle keep to memory
// that is in cache. They combine, as ShuffledChunks|ShuffledRows.
const (
	Sequential     Order = 0 // By row. It is the default, and costs nothing.
	ShuffledChunks Order = 1 // The chunks in random order, and each by row.
	ShuffledRows   Order = 2 // Chunk by chunk, and each in random order.
	Uniform        Order = 4 // Every order of all the agents is equally likely.
)

// ChunkRows is the number of rows in a chunk.
const ChunkRows = 256

func (o Order) String() string {
	if o > Uniform {
		return fmt.Sprintf("Order(%d)", uint8(o))
	}
	return [...]string{"sequential", "shuffled chunks", "shuffled rows", "shuffled chunks and rows", "uniform"}[o]
}

var errNoOrder = errors.New("only an agent step has an activation order")

// In sets an agent step's activation order. It may be called at any time, and holds from the step's next run.
func (s *Step) In(order Order) *Step {
	switch {
	case s.schedule == nil:
		s.fail(errNoOrder)
	case order > Uniform:
		s.fail(fmt.Errorf("unknown activation order %d", order))
	default:
		s.schedule.order, s.schedule.ids = order, nil
	}
	return s
}

// Order returns the step's activation order. It is Sequential after [Step.ByID], which follows the ids in sequence.
func (s *Step) Order() Order {
	if s.schedule == nil {
		return Sequential
	}
	return s.schedule.order
}

// ByID makes an agent step activate the agents that ids returns at its start, in that order, and no others. One listed
// twice acts twice. The id of an agent that has been removed is passed over.
func (s *Step) ByID(ids func(c *Context) []uint64) *Step {
	switch {
	case s.schedule == nil:
		s.fail(errNoOrder)
	case ids == nil:
		s.fail(errNoFunction)
	default:
		s.schedule.order, s.schedule.ids = Sequential, ids
	}
	return s
}

// schedule lays out an agent step's turns.
type schedule struct {
	order Order
	ids   func(c *Context) []uint64

	turns  int
	rows   []uint32 // The row of each turn; empty if they are the same.
	chunks []uint32
}

func (s *schedule) row(turn int) int {
	if len(s.rows) == 0 {
		return turn
	}
	return int(s.rows[turn])
}

func (s *schedule) plan(c *Context, p *store.Table) error {
	s.rows, s.turns = s.rows[:0], p.Len()
	switch {
	case s.ids != nil:
		return s.follow(c, p)
	case s.order == Sequential:
	case s.order == Uniform:
		s.rows = slices.Grow(s.rows, s.turns)[:s.turns]
		shuffle(s.rows, 0, shuffleStream(c, 0))
	default:
		s.planChunks(c)
	}
	return nil
}

func (s *schedule) follow(c *Context, p *store.Table) error {
	c.Stream = c.scope.Key().Stream(0)
	for _, id := range s.ids(c) {
		if row, ok := p.Row(id); ok {
			s.rows = append(s.rows, uint32(row))
		} else if id == 0 || id >= p.NextID() {
			return fmt.Errorf("the order lists id %d: %w", id, agents.ErrNoAgent)
		}
	}
	s.turns = len(s.rows)
	return nil
}

func (s *schedule) planChunks(c *Context) {
	n := (s.turns + ChunkRows - 1) / ChunkRows
	s.chunks, s.rows = slices.Grow(s.chunks[:0], n)[:n], slices.Grow(s.rows, s.turns)
	arrange(s.chunks, 0, s.order&ShuffledChunks != 0, c, 0)
	for _, chunk := range s.chunks {
		first, done := int(chunk)*ChunkRows, len(s.rows)
		s.rows = s.rows[:done+min(ChunkRows, s.turns-first)]
		arrange(s.rows[done:], uint32(first), s.order&ShuffledRows != 0, c, uint64(chunk)+1)
	}
}

// arrange fills dst with first, first+1 and so on, shuffled or not.
func arrange(dst []uint32, first uint32, shuffled bool, c *Context, chunk uint64) {
	if shuffled {
		shuffle(dst, first, shuffleStream(c, chunk))
		return
	}
	for i := range dst {
		dst[i] = first + uint32(i)
	}
}

// shuffleStream has an id that no agent can have.
func shuffleStream(c *Context, chunk uint64) rng.Stream {
	return c.scope.Key().Stream(1<<63 | uint64(c.scope.Population)<<32 | chunk)
}

// shuffle fills dst with a uniform permutation of first, first+1 and so on, by Fisher and Yates's method from the inside
// out. The part of dst that is not yet reached holds the random words.
func shuffle(dst []uint32, first uint32, r rng.Stream) {
	r.FillUint32(dst)
	for i, word := range dst {
		bound := uint32(i + 1)
		j, low := bits.Mul32(word, bound)
		for low < bound && low < -bound%bound { // Lemire's rejection, against bias.
			j, low = bits.Mul32(r.Uint32(), bound)
		}
		dst[i] = dst[j]
		dst[j] = first + uint32(i)
	}
}

// SaveState implements step.State, since a model may change the order as it runs.
func (s *schedule) SaveState(w io.Writer) error { return binary.Write(w, binary.LittleEndian, s.order) }

// LoadState implements step.State.
func (s *schedule) LoadState(r io.Reader) error {
	var order Order
	if err := binary.Read(r, binary.LittleEndian, &order); err != nil {
		return err
	}
	if order > Uniform {
		return fmt.Errorf("unknown activation order %d", order)
	}
	if s.order = order; order != Sequential {
		s.ids = nil
	}
	return nil
}
