package space

import (
	"errors"
	"fmt"
	"math"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/asm/shoalimpl"
	"github.com/shoal/shoal/internal/buffer"
	"github.com/shoal/shoal/internal/routines"
)

// Continuous holds agents at positions in a box that starts at the origin, with a value V for each.
type Continuous[F Float, V any] struct {
	directory[Vec[F], V]
	box[F]
	spacing F
	longest float64 // The box's longest side.
	continuousContent[F, V]
}

// continuousContent keeps each bin's agents together in a block of one array, whose size is a power of two.
type continuousContent[F Float, V any] struct {
	bins    binTable
	planned int // The number of agents that bins was made for.
	blocks  []block
	entries []Entry[Vec[F], V]
	owners  []int32         // Each entry's slot.
	scaled  routines.Points // Each entry's position as a share of the longest side, for the vector filter.
	spares  [32][]int32
	homes   []home // By slot.
}

type block struct {
	start, end int32
	class      uint8 // Its capacity is 1<<class, or nothing for 0.
}

type home struct{ bin, entry int32 }

const minClass = 2

// NewContinuous returns an empty space, in 2D if size.Z is 0. Queries are fastest with a radius near spacing, and right
// with any. Unless it is [Periodic], positions lie from 0 to size, both included.
func NewContinuous[F Float, V any](size Vec[F], spacing F, opts ...Option) (*Continuous[F, V], error) {
	o := optionsOf(opts)
	b, err := checkedBox(size, spacing, o.periodic)
	switch {
	case err != nil:
		return nil, err
	case o.exclusive:
		return nil, errors.New("only a grid can be exclusive")
	}
	if err := asm.Err(); err != nil {
		return nil, err
	}
	return newContinuous[F, V](b, spacing, minPlanned), nil
}

func checkedBox[F Float](size Vec[F], spacing F, periodic bool) (box[F], error) {
	b, err := newBox(size, periodic)
	if err == nil && (spacing <= 0 || !finite(spacing)) {
		err = fmt.Errorf("%w: a spacing of %v", ErrRadius, spacing)
	}
	return b, err
}

func newContinuous[F Float, V any](b box[F], spacing F, planned int) *Continuous[F, V] {
	s := new(Continuous[F, V])
	s.init(b, spacing)
	s.plan(planned)
	return s
}

// init sets all but the content.
func (s *Continuous[F, V]) init(b box[F], spacing F) {
	s.box, s.spacing, s.longest = b, spacing, float64(max(b.size.X, b.size.Y, b.size.Z))
	s.self, s.layout = &s.directory, layout[Vec[F], V]{s, s.read, s.put, s.update, s.take, s.get}
}

// plan lays out an empty table for that many agents.
func (s *Continuous[F, V]) plan(agents int) {
	sides := [3]float64{float64(s.size.X), float64(s.size.Y), float64(s.size.Z)}
	s.continuousContent = continuousContent[F, V]{bins: newBinTable(sides, float64(s.spacing), agents), planned: agents, homes: s.homes}
	s.blocks = buffer.Grow(s.blocks, s.bins.table.cells())[:s.bins.table.cells()]
	for axis, side := range sides {
		if s.scaled.Period[axis] = float32(math.Inf(1)); s.periodic && side > 0 {
			s.scaled.Period[axis] = float32(side / s.longest)
		}
	}
	s.extend(0)
}

// replan keeps a folded table in proportion to the agents, of whom there are now n.
func (s *Continuous[F, V]) replan(n int) {
	old := s.continuousContent
	s.plan(max(2*n, minPlanned))
	for _, b := range old.blocks {
		for i := b.start; i < b.end; i++ {
			e := &old.entries[i]
			s.enter(old.owners[i], s.binOf(e.At), *e)
		}
	}
}

func (s *Continuous[F, V]) binOf(at Vec[F]) int32 {
	return s.bins.bin(float64(at.X), float64(at.Y), float64(at.Z))
}

func (s *Continuous[F, V]) put(slot int32, id uint64, at Vec[F], v V) error {
	at, err := s.admit(at)
	if err != nil {
		return err
	}
	if int(slot) == len(s.homes) {
		s.homes = append(buffer.Grow(s.homes, 1), home{})
	}
	s.enter(slot, s.binOf(at), Entry[Vec[F], V]{id, at, v})
	if n := s.Len() + 1; n > s.planned && s.bins.folded {
		s.replan(n)
	}
	return nil
}

func (s *Continuous[F, V]) update(slot int32, at Vec[F], v V) (err error) {
	if !s.interior(at) {
		if at, err = s.admit(at); err != nil {
			return err
		}
	}
	h := s.homes[slot]
	e := &s.entries[h.entry]
	if bin := s.binOf(at); bin != h.bin {
		id := e.ID
		s.leave(h)
		s.enter(slot, bin, Entry[Vec[F], V]{id, at, v})
	} else {
		if e.At != at {
			s.changes++
		}
		e.At, e.Value = at, v
		s.storeScaled(h.entry, at)
	}
	return nil
}

func (s *Continuous[F, V]) take(slot int32) {
	s.leave(s.homes[slot])
	if n := s.Len() - 1; !fitsAgents(s.planned, n) {
		s.replan(n)
	}
}

// fitsAgents reports whether a table that was planned for some number of agents is not too large for n.
func fitsAgents(planned, n int) bool { return planned <= max(minPlanned, 8*n) }

func (s *Continuous[F, V]) get(slot int32) (Vec[F], V) {
	e := &s.entries[s.homes[slot].entry]
	return e.At, e.Value
}

func (s *Continuous[F, V]) enter(slot, bin int32, e Entry[Vec[F], V]) {
	b := &s.blocks[bin]
	if b.class == 0 || b.end-b.start == 1<<b.class {
		s.resize(b, max(b.class+1, minClass))
	}
	s.entries[b.end], s.owners[b.end], s.homes[slot] = e, slot, home{bin, b.end}
	s.storeScaled(b.end, e.At)
	b.end++
	s.changes++
}

func (s *Continuous[F, V]) leave(h home) {
	b := &s.blocks[h.bin]
	b.end--
	s.relocate(h.entry, b.end)
	s.changes++
	switch n := b.end - b.start; {
	case n == 0:
		s.resize(b, 0)
	case b.class > minClass && n <= 1<<b.class/4:
		s.resize(b, b.class-1)
	}
}

// storeScaled gives the vector filter an entry's position.
func (s *Continuous[F, V]) storeScaled(entry int32, at Vec[F]) {
	scale := 1 / s.longest
	s.scaled.At[0][entry], s.scaled.At[1][entry] = float32(float64(at.X)*scale), float32(float64(at.Y)*scale)
	if z := s.scaled.At[2]; z != nil {
		z[entry] = float32(float64(at.Z) * scale)
	}
}

func (s *Continuous[F, V]) relocate(to, from int32) {
	s.entries[to], s.owners[to] = s.entries[from], s.owners[from]
	s.homes[s.owners[to]].entry = to
	s.storeScaled(to, s.entries[to].At)
}

// resize moves a bin's agents, in order, to a block of another class.
func (s *Continuous[F, V]) resize(b *block, class uint8) {
	to := block{class: class}
	if spares := s.spares[class]; len(spares) > 0 {
		to.start, s.spares[class] = spares[len(spares)-1], spares[:len(spares)-1]
	} else if class > 0 {
		to.start = int32(len(s.entries))
		s.extend(1 << class)
	}
	for to.end = to.start; to.end-to.start < b.end-b.start; to.end++ {
		s.relocate(to.end, b.start+to.end-to.start)
	}
	if b.class > 0 {
		s.spares[b.class] = append(s.spares[b.class], b.start)
	}
	*b = to
}

func (s *Continuous[F, V]) extend(n int) {
	size := len(s.entries) + n
	if size > math.MaxInt32-shoalimpl.MaxLanes {
		panic(fmt.Errorf("%w: the space's bins take more than 2^31 places", ErrSize))
	}
	entries, owners, scaled := buffer.Grow(s.entries, n), buffer.Grow(s.owners, n), s.scaled.At
	for axis, side := range [3]F{s.size.X, s.size.Y, s.size.Z} {
		if side > 0 {
			scaled[axis] = buffer.Grow(scaled[axis], n+shoalimpl.MaxLanes)[:size]
		}
	}
	s.entries, s.owners, s.scaled.At = entries[:size], owners[:size], scaled
}
