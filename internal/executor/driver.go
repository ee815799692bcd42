package executor

import (
	"errors"
	"slices"
	"unsafe"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/asm/shoalimpl"
	"github.com/shoal/shoal/internal/layout"
	"github.com/shoal/shoal/internal/memory"
	"github.com/shoal/shoal/internal/tiling"
	"github.com/shoal/shoal/parallel"
	"github.com/shoal/shoal/step"
)

// driver runs a kernel on one worker. It lays a block's rows out as consecutive lanes, answers the kernel's questions,
// and puts the results back.
type driver struct {
	*compiled
	frame    shoalimpl.Frame
	stages   []unsafe.Pointer // For each view by row, room for a block and one tile more.
	searches []tiling.Search  // Those that the scanners belong to.
	scanners []tiling.Scanner
	lo, hi   int
	rows     []int32      // The block's rows, if they are not lo to hi.
	asking   [3][]float32 // Room for the positions at which a block searches.
	stop     error        // Why the driver stopped the kernel, if it is no agent's fault.
}

func newDriver(c *compiled) *driver {
	d := &driver{
		compiled: c,
		stages:   make([]unsafe.Pointer, len(c.views)),
		searches: make([]tiling.Search, len(c.sites)),
		scanners: make([]tiling.Scanner, len(c.sites)),
	}
	d.frame = shoalimpl.Frame{
		Words:   c.words,
		Views:   make([]shoalimpl.View, len(c.views)),
		Tiles:   make([]shoalimpl.Tile, len(c.sites)),
		Scratch: aligned(c.kernel.Scratch),
		Sizes:   make([]uint8, 0, maxBlock),
		Host:    d,
	}
	for i := range c.views {
		if v := &c.views[i]; v.Use != shoalimpl.Table {
			d.stages[i] = unsafe.Pointer(&aligned((maxBlock + shoalimpl.MaxLanes) * int(v.size))[0])
		}
	}
	return d
}

// aligned returns n bytes that start on a cache line.
func aligned(n int) []byte {
	b := make([]byte, n+64)
	return b[-uintptr(unsafe.Pointer(&b[0]))%64:][:n]
}

func (d *driver) block(lo, hi int) error {
	for i := range d.sites {
		if search := d.sites[i].search; search != d.searches[i] {
			d.searches[i], d.scanners[i] = search, search.NewScanner()
		}
	}
	if d.order.Rows != nil {
		return d.run(lo, hi, d.order.Rows[lo:hi])
	}
	// Whole tiles work in place. A last, partial one would reach past the columns, so it is staged.
	whole := hi - (hi-lo)%d.isa.Lanes()
	if err := d.run(lo, whole, nil); err != nil {
		return err
	}
	return d.run(whole, hi, nil)
}

func (d *driver) run(lo, hi int, rows []int32) (err error) {
	if lo == hi {
		return nil
	}
	d.lo, d.hi, d.rows, d.stop = lo, hi, rows, nil
	defer func() {
		if r := recover(); r != nil {
			if err = d.stop; err == nil {
				err = &step.AgentError{ID: d.job.scope.IDs[d.row(d.frame.Row)], Cause: parallel.NewPanicError(r)}
			}
		}
	}()
	d.load()
	f := &d.frame
	f.Row, f.End, f.Tile, f.Resume, f.Budget = 0, hi-lo, 0, 0, shoalimpl.Budget
	switch d.isa {
	case asm.AVX512:
		d.runVector(d.kernel.AVX512)
	case asm.AVX2:
		d.runVector(d.kernel.AVX2)
	default:
		d.runPortable(hi - lo)
	}
	d.store()
	return nil
}

func (d *driver) row(i int) int {
	if d.rows != nil {
		return int(d.rows[i])
	}
	return d.lo + i
}

// load points each view at the block's values, in place if they are consecutive there.
func (d *driver) load() {
	n := d.hi - d.lo
	for i := range d.views {
		v, view := &d.views[i], &d.frame.Views[i]
		if v.Use == shoalimpl.Table {
			*view = v.table
			continue
		}
		view.Base = d.stages[i]
		switch {
		case d.rows == nil && v.Stride == v.size && n%d.isa.Lanes() == 0:
			view.Base = v.At(d.lo)
		case v.isWritten():
		case d.rows == nil:
			v.mover.Copy(layout.Strided{Base: view.Base, Stride: v.size}, v.From(d.lo), n)
		default:
			if at := d.sorted(v.column); d.hi+shoalimpl.MaxLanes <= len(at) {
				view.Base = unsafe.Pointer(&at[d.lo])
			} else {
				v.mover.Gather(view.Base, v.Strided, d.rows)
			}
		}
	}
}

// sorted returns a column of the agents in reading order, if the index has it.
func (d *driver) sorted(column int) []float32 {
	if axis := slices.Index(d.orderBy, column); axis >= 0 {
		return d.order.At[axis]
	}
	return nil
}

func (d *driver) store() {
	for i := range d.views {
		v := &d.views[i]
		switch {
		case !v.isWritten(), d.frame.Views[i].Base != d.stages[i]:
		case d.rows == nil:
			v.mover.Copy(v.From(d.lo), layout.Strided{Base: d.stages[i], Stride: v.size}, d.hi-d.lo)
		default:
			v.mover.Scatter(v.Strided, d.stages[i], d.rows)
		}
	}
}

// cut divides the block into tiles.
func (d *driver) cut(lanes int) {
	n, sizes := d.hi-d.lo, d.frame.Sizes[:0]
	if d.rows == nil {
		for ; n > 0; n -= lanes {
			sizes = append(sizes, uint8(min(n, lanes)))
		}
		d.frame.Sizes = sizes
		return
	}
	var at [3][]float32
	for axis, all := range d.at {
		if sorted := d.order.At[axis]; sorted != nil {
			at[axis] = sorted[d.lo:d.hi]
		} else if all != nil {
			at[axis] = memory.Resize(d.asking[axis], maxBlock)[:n]
			for i, row := range d.rows {
				at[axis][i] = all[row]
			}
			d.asking[axis] = at[axis]
		}
	}
	d.frame.Sizes = d.scanners[0].Cut(sizes, at[0], at[1], at[2], lanes)
}

func (d *driver) setWidth(lanes int) {
	for i := range d.frame.Tiles {
		t := &d.frame.Tiles[i]
		t.Width, t.Cost = uint32(lanes), uint32(d.kernel.Sites[i].Cost)
	}
}

func (d *driver) runPortable(end int) {
	d.setWidth(1)
	d.frame.End = end
	d.kernel.Portable(&d.frame)
}

var errNoFault = errors.New("shoal: assembly failed where its portable twin did not; please report this")

func (d *driver) runVector(kernel func(*shoalimpl.Frame) shoalimpl.Status) {
	f := &d.frame
	d.cut(d.isa.Lanes())
	d.setWidth(d.isa.Lanes())
	for {
		switch status := kernel(f); {
		case status == shoalimpl.Done:
			return
		case status == shoalimpl.Paused:
			d.Pause()
		case status == shoalimpl.Failed || d.scanners[status].Next(&f.Tiles[status]) != nil:
			// The twin takes the tile's agents one at a time, so its panic tells who failed and why.
			d.runPortable(f.Row + int(f.Sizes[f.Tile]))
			d.stop = errNoFault
			panic(d.stop)
		}
	}
}

// Ask answers the portable twin's question.
func (d *driver) Ask(site int) {
	if err := d.scanners[site].Next(&d.frame.Tiles[site]); err != nil {
		panic(err)
	}
}

// Pause renews the kernel's budget, unless the run is cancelled.
func (d *driver) Pause() {
	if d.stop = d.job.ctx.Err(); d.stop != nil {
		panic(d.stop)
	}
	d.frame.Budget = shoalimpl.Budget
}
