package space

import (
	"fmt"
	"iter"
	"unsafe"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/internal/periodic"
	"github.com/shoal/shoal/internal/routines"
)

// Near yields, each once, the agents whose [Offset] from at has D2 <= r·r, and so any that is at that very position.
// It allocates nothing. The entries are the space's own, and are valid until it changes.
//
// It panics with [ErrPosition] or [ErrRadius] unless at is finite, and r is finite and not negative. It also panics if the
// loop writes an entry's ID or At, or goes on after it has added, moved or removed an agent.
func (s *Continuous[F, V]) Near(at Vec[F], r F) iter.Seq2[*Entry[Vec[F], V], Offset[F]] {
	return func(yield func(*Entry[Vec[F], V], Offset[F]) bool) {
		var q query
		from := s.begin(&q, at, r)
		for q.more() {
			hits, entries, seams := q.next(&s.bins.table, s.blocks, &s.scaled), s.entries, q.seams
			for _, i := range hits {
				e := &entries[i]
				dx, dy, dz := e.At.X-from.X, e.At.Y-from.Y, e.At.Z-from.Z
				if seams != 0 {
					if seams&seamX != 0 {
						dx = periodic.Shorter(dx, s.half.X, s.size.X)
					}
					if seams&seamY != 0 {
						dy = periodic.Shorter(dy, s.half.Y, s.size.Y)
					}
					if seams&seamZ != 0 {
						dz = periodic.Shorter(dz, s.half.Z, s.size.Z)
					}
				}
				if o := offsetOf(dx, dy, dz); o.D2 <= r*r {
					// Go drops both checks from a loop that writes no memory, since they compare integers.
					changes, before := s.changes, placeOf(e)
					more := yield(e, o)
					if s.changes != changes {
						if more {
							panic(changedInLoop)
						}
					} else if placeOf(e) != before {
						refuseWrite(e, before)
					}
					if !more {
						return
					}
				}
			}
		}
	}
}

// place is the bits of an entry's id and position, on which the space's order rests.
type place struct{ id, x, y, z uint64 }

func placeOf[F Float, V any](e *Entry[Vec[F], V]) place {
	if unsafe.Sizeof(e.At.X) == 4 {
		at := (*[3]uint32)(unsafe.Pointer(&e.At))
		return place{e.ID, uint64(at[0]), uint64(at[1]), uint64(at[2])}
	}
	at := (*[3]uint64)(unsafe.Pointer(&e.At))
	return place{e.ID, at[0], at[1], at[2]}
}

// refuseWrite puts back an id and a position that a loop has written through its pointer, and panics.
func refuseWrite[F Float, V any](e *Entry[Vec[F], V], p place) {
	if e.ID = p.id; unsafe.Sizeof(e.At.X) == 4 {
		*(*[3]uint32)(unsafe.Pointer(&e.At)) = [3]uint32{uint32(p.x), uint32(p.y), uint32(p.z)}
	} else {
		*(*[3]uint64)(unsafe.Pointer(&e.At)) = [3]uint64{p.x, p.y, p.z}
	}
	panic("space: a loop wrote to an entry's ID or At: move the agent instead")
}

// query finds candidates with the vector filter, on scaled positions and with a radius that allows for their rounding.
type query struct {
	window window
	at     Cell // The next bin, counted from the window's corner.
	seams  seams
	box    routines.Box
	ranges routines.Ranges
	hits   [80]int32
	d2     [80]float32
}

// seams is the set of axes on which a query reaches across a periodic side.
type seams uint8

const seamX, seamY, seamZ seams = 1, 2, 4

// scaledError bounds the error of a distance between scaled positions, and that of an offset in float32, as a share of the
// longest side.
const scaledError = 0x1p-19

// begin sets q up, and returns the position that offsets start from.
func (s *Continuous[F, V]) begin(q *query, at Vec[F], r F) Vec[F] {
	if err := asm.CheckThread(); err != nil {
		panic(err)
	}
	if !s.isOriginal() {
		panic(errNotMade)
	}
	if r < 0 || !finite(r) {
		panic(fmt.Errorf("%w: %v", ErrRadius, r))
	}
	in := at // No agent is farther from the box's nearest point than from at.
	if !s.interior(at) {
		var err error
		if in, err = s.locate(at); err != nil {
			panic(err)
		}
		if s.periodic {
			at = in
		}
	}
	x, y, z, scale := float64(in.X), float64(in.Y), float64(in.Z), 1/s.longest
	within := min(float64(r), 2*s.longest)
	q.box.Lo = [3]float32{float32(x * scale), float32(y * scale), float32(z * scale)}
	q.box.R = float32(float64(within*scale) + scaledError)
	q.box.Hi, q.box.MinR = q.box.Lo, q.box.R

	var acrossX, acrossY, acrossZ seams
	b := &s.bins
	q.window.x, acrossX = b.span(0, b.table.size.X, x, reach(within, s.size.X), s.periodic)
	q.window.y, acrossY = b.span(1, b.table.size.Y, y, reach(within, s.size.Y), s.periodic)
	q.window.z = span{0, 1}
	if s.size.Z != 0 {
		q.window.z, acrossZ = b.span(2, b.table.size.Z, z, reach(within, s.size.Z), s.periodic)
	}
	q.seams = acrossX | acrossY | acrossZ
	return at
}

// reach returns how far to look along a side: the radius, and more than the rounding error of an offset in F.
func reach[F Float](r float64, side F) float64 {
	ulp := 0x1p-50
	if unsafe.Sizeof(side) == 4 {
		ulp = 0x1p-21
	}
	return min(r, float64(side)) + float64(float64(side)*ulp) + 0x1p-70
}

func (q *query) more() bool { return q.at.Z < q.window.z.count || !q.ranges.Empty() }

// next returns a batch of candidates, which may be empty.
func (q *query) next(table *lattice, blocks []block, points *routines.Points) []int32 {
	if q.ranges.Empty() {
		q.queue(table, blocks)
	}
	return q.hits[:points.Near(&q.box, q.seams != 0, &q.ranges, q.hits[:], q.d2[:])]
}

// queue lists the next bins that hold agents.
func (q *query) queue(table *lattice, blocks []block) {
	w, at, n := &q.window, q.at, 0
	for at.Z < w.z.count && n < routines.MaxRanges {
		row := blocks[table.index(Cell{0, w.y.at(at.Y, table.size.Y), w.z.at(at.Z, table.size.Z)}):]
		for end := min(w.x.count, at.X+int32(routines.MaxRanges-n)); at.X < end; at.X++ {
			b := row[w.x.at(at.X, table.size.X)]
			q.ranges.At[n] = routines.Range{Lo: b.start, Hi: b.end}
			n += int(uint32(b.start-b.end) >> 31) // No branch predictor can tell which bins are empty.
		}
		if at.X == w.x.count {
			if at.X, at.Y = 0, at.Y+1; at.Y == w.y.count {
				at.Y, at.Z = 0, at.Z+1
			}
		}
	}
	q.at, q.ranges.Next, q.ranges.Len = at, 0, n
}
