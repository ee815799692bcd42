package messaging

import (
	"math/bits"
	"sync/atomic"

	"github.com/shoal/shoal/asm/shoalimpl"
	"github.com/shoal/shoal/internal/routines"
	"github.com/shoal/shoal/parallel"
)

// pass is one query's way over its askers. They go in sorted order, tile by tile, so that a tile shares its candidates.
type pass struct {
	Query
	points, askers *index
	pool           *parallel.Pool
	finders        []*finder // One for each worker.

	// What a tile holds unless the query says otherwise for each asker.
	common struct {
		radii, limits [shoalimpl.MaxLanes]float32
		rows          [shoalimpl.MaxLanes]int32
	}

	serve   func(f *finder, lanes uint32) // Answers the tile that a finder has loaded.
	stopped atomic.Bool
	k       int            // The most entries in a list.
	budget  int64          // The entries that a finder may stage or count before it stops the pass.
	counts  []int32        // By asker.
	runs    []routines.Run // In the askers' sorted order: where each list is staged.
}

// askersPerTask is small enough to balance uneven work, and large enough that few tiles are cut short.
const askersPerTask = 1024

// run serves every asker, and reports false if a finder stopped it.
func (p *pass) run(serve func(f *finder, lanes uint32)) bool {
	for _, f := range p.finders {
		f.reset()
	}
	p.serve = serve
	p.stopped.Store(false)
	p.pool.Do(p.tasks(), p)
	return !p.stopped.Load()
}

func (p *pass) tasks() int { return (p.askers.Len() + askersPerTask - 1) / askersPerTask }

// total returns the entries that the last run staged or counted.
func (p *pass) total() (total int64) {
	for _, f := range p.finders {
		total += f.total
	}
	return total
}

// Task implements [parallel.Job].
func (p *pass) Task(worker, task int) {
	f := p.finders[worker]
	first := f.cut(task)
	for _, size := range f.sizes {
		if p.stopped.Load() {
			return
		}
		p.serve(f, f.load(first, int(size)))
		first += int(size)
	}
}

// finder is a worker's part of a pass.
type finder struct {
	*pass
	worker  int32
	scanner scanner
	sizes   []uint8

	first  int     // The place of the tile's first asker.
	rows   []int32 // The rows of the tile's askers.
	tile   shoalimpl.Tile
	probes routines.Probes
	kept   routines.Kept
	sieve  routines.Sieve

	stage routines.Found // The lists so far, in the order found.
	total int64

	guess  float32 // How far to look first for the nearest k.
	near   routines.Found
	sorter routines.Sorter
}

func newFinder(p *pass, worker int) *finder {
	ix := p.points
	return &finder{pass: p, worker: int32(worker), scanner: scanner{ix: ix}, sieve: routines.Sieve{Dims: ix.dims, Period: ix.Period}}
}

func (f *finder) reset() {
	f.stage = routines.Found{Rows: f.stage.Rows[:0], Firsts: f.stage.Firsts[:0], D2: f.stage.D2[:0]}
	f.total, f.guess = 0, f.points.pitch
}

// cut sets the sizes of a task's tiles, and returns the place of its first asker.
func (f *finder) cut(task int) (first int) {
	first = task * askersPerTask
	var at [3][]float32
	for axis, column := range f.askers.At[:f.askers.dims] {
		at[axis] = column[first:min(first+askersPerTask, len(column))]
	}
	f.sizes = f.scanner.Cut(f.sizes[:0], at[0], at[1], at[2], shoalimpl.MaxLanes)
	return first
}

// load makes a tile of n askers, and returns its lanes.
func (f *finder) load(first, n int) (lanes uint32) {
	f.first, f.rows = first, f.askers.order[first:first+n]
	t, p := &f.tile, &f.probes
	at := &f.askers.At
	t.X, t.Y = vector(at[0], first), vector(at[1], first)
	if at[2] != nil {
		t.Z = vector(at[2], first)
	}
	p.At[0], p.At[1], p.At[2] = t.X, t.Y, t.Z
	t.R, p.Limit, p.Row = f.common.radii, f.common.limits, f.common.rows
	if f.hasRadii {
		for lane, row := range f.rows {
			radius := f.radii[row]
			t.R[lane], p.Limit[lane] = radius, radius*radius
		}
	}
	if f.others {
		copy(p.Row[:], f.rows)
	} else if f.hasExcept {
		gather(p.Row[:], f.except, f.rows)
	}
	return 1<<n - 1
}

// vector returns a tile's worth of a sorted column, which has that much spare capacity.
func vector(column []float32, first int) [shoalimpl.MaxLanes]float32 {
	return [shoalimpl.MaxLanes]float32(column[first : first+shoalimpl.MaxLanes])
}

// gather fills the sieve for the first of the lanes and those near it, and returns them. It takes no point that comes
// before floor in sorted order.
func (f *finder) gather(lanes uint32, floor int32) (served uint32) {
	ix, s, t := f.points, &f.scanner, &f.tile
	t.Active = lanes
	must(s.open(t))
	f.sieve.Reset()
	f.sieve.Wraps, f.probes.Count = s.seam, [shoalimpl.MaxLanes]int32{}
	for !s.done() {
		if s.ranges.Empty() {
			ix.advance(&s.cursor)
		}
		rs := &s.ranges
		for !rs.Empty() && rs.At[rs.Next].Hi <= floor {
			rs.Next++
		}
		if !rs.Empty() {
			rs.At[rs.Next].Lo = max(rs.At[rs.Next].Lo, floor)
			n := ix.NearBox(&s.box, s.seam, rs, t.Hits[:], &f.kept)
			gather(f.sieve.Add(&f.kept, n), ix.order, t.Hits[:n])
		}
	}
	return s.lanes
}

// sift tests lanes against the sieve, in ascending order.
func (f *finder) sift(yield routines.Yield, lanes uint32, out *routines.Found) {
	for lanes != 0 {
		first := bits.TrailingZeros32(lanes)
		end := first + bits.TrailingZeros32(^(lanes >> first))
		f.sieve.Sift(yield, &f.probes, first, end, out)
		lanes &^= 1<<end - 1
	}
}

// lowest returns the first of the lanes.
func lowest(lanes uint32) int { return bits.TrailingZeros32(lanes) % shoalimpl.MaxLanes }
