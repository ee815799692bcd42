package store

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"unsafe"

	"github.com/shoal/shoal/internal/binning"
	"github.com/shoal/shoal/internal/layout"
	"github.com/shoal/shoal/internal/memory"
	"github.com/shoal/shoal/parallel"
)

// Sorter puts a population's rows in the order in which a spatial list bins messages: by layer of z, row of y, and x.
// Neighbours then share cache lines, which pays once a population outgrows the cache. Ids and draws are unaffected. The
// order of messages and of sums follows the rows, so sorting is part of a model's definition, as its parameters are.
//
// It keeps 12 to 16 bytes an agent between calls, and allocates only when the population has grown.
type Sorter struct {
	t      *Table
	radius float64
	axes   []axis

	sample []float64
	starts []int32  // For each bin, its first row after the sort.
	from   []int32  // For each row after the sort, its row before.
	spare  []uint64 // First each row's bin, then one column at a time.

	phase  sortPhase
	leaf   layout.Leaf // The column being moved.
	column unsafe.Pointer
}

// axis cuts one coordinate into bins. Values beyond them, NaN too, go to the nearest end.
type axis struct {
	leaf      int
	lo, hi    float64
	perLength float64
	bins      int32
}

type sortPhase uint8

const (
	placing sortPhase = iota
	gathering
	copying
)

const (
	sortBlock   = 1 << 14 // Rows in a task.
	sortSamples = 512
)

// NewSorter returns a sorter by one to three columns of float32 or float64, x first. The radius is that of the list.
func NewSorter(t *Table, radius float64, axes ...string) (*Sorter, error) {
	if !(radius >= 0x1p-60 && radius <= 0x1p60) {
		return nil, fmt.Errorf("sorting %s: radius %v is not in [2^-60, 2^60]", t.name, radius)
	}
	if len(axes) < 1 || len(axes) > 3 {
		return nil, fmt.Errorf("sorting %s: %d axes: want 1 to 3", t.name, len(axes))
	}
	sorter := &Sorter{t: t, radius: radius}
	for _, name := range axes {
		leaf, err := t.leaf(name, nil)
		if err != nil {
			return nil, err
		}
		if kind := t.leaves[leaf].Type.Kind(); kind != reflect.Float32 && kind != reflect.Float64 {
			return nil, fmt.Errorf("sorting %s: column %s holds %s, not float32 or float64", t.name, name, kind)
		}
		sorter.axes = append(sorter.axes, axis{leaf: leaf})
	}
	return sorter, nil
}

// Sort reorders the rows, stably, with the workers of pool, which may be nil. The result does not depend on them.
func (s *Sorter) Sort(pool *parallel.Pool) {
	t, n := s.t, s.t.rows()
	t.refuse(t.lease != noLease, "it cannot be sorted")
	if n < 2 {
		return
	}
	t.toColumns()
	words := int(slices.Max(t.sizes)+7) / 8
	s.from, s.spare = memory.Resize(s.from, n), memory.Resize(s.spare, n*words)
	s.starts = memory.Resize(s.starts, s.cut(n)+1)
	s.do(pool, placing)

	clear(s.starts)
	bins, starts, from := s.bins(), s.starts, s.from
	for _, bin := range bins {
		starts[bin+1]++
	}
	var total int32
	for bin, count := range starts {
		total += count
		starts[bin] = total
	}
	for row, bin := range bins {
		from[starts[bin]] = int32(row)
		starts[bin]++
	}

	for i, leaf := range t.leaves {
		s.move(pool, leaf, t.columns[i])
	}
	s.move(pool, layout.Leaf{Type: reflect.TypeFor[uint64]()}, unsafe.Pointer(&t.roster.IDs[0]))
	t.roster.Forget()
	if t.tracked {
		s.move(pool, layout.Leaf{Type: reflect.TypeFor[int32]()}, unsafe.Pointer(&t.slots[0]))
	}
}

// cut lays out at most n bins over the bulk of the agents, and returns how many.
func (s *Sorter) cut(n int) int {
	for i := range s.axes {
		s.measure(&s.axes[i], n)
	}
	for width := s.radius; ; width *= 2 {
		total := 1.0
		for i := range s.axes {
			a := &s.axes[i]
			a.perLength = 1 / width
			if i == 0 {
				a.perLength *= 4
			}
			bins := math.Floor(a.hi*a.perLength) - math.Floor(a.lo*a.perLength) + 1
			a.bins, total = int32(min(bins, MaxAgents)), total*bins
		}
		if total <= float64(max(n, 8)) {
			return int(total)
		}
	}
}

// measure finds an axis's extent from a sample, without its extremes, so that outliers do not crowd the rest into one bin.
func (s *Sorter) measure(a *axis, n int) {
	s.sample = s.sample[:0]
	for i := range min(n, sortSamples) {
		// Steps of the golden ratio do not fall in with a lattice, as a fixed stride would.
		row := int(uint64(uint32(i)*0x9E3779B9) * uint64(n) >> 32)
		var v float64
		if cell := s.t.cell(a.leaf, row); s.t.sizes[a.leaf] == 4 {
			v = float64(*(*float32)(cell))
		} else {
			v = *(*float64)(cell)
		}
		if math.Abs(v) <= math.MaxFloat32 {
			s.sample = append(s.sample, v)
		}
	}
	if a.lo, a.hi = 0, 0; len(s.sample) > 0 {
		slices.Sort(s.sample)
		tail := len(s.sample) / 32
		lo, hi := s.sample[tail], s.sample[len(s.sample)-1-tail]
		margin := float64((hi - lo) / 8)
		a.lo, a.hi = lo-margin, hi+margin
	}
}

func (s *Sorter) bins() []int32 {
	return unsafe.Slice((*int32)(unsafe.Pointer(&s.spare[0])), len(s.from))
}

// move permutes a column. It copies back, since the column may be a caller's.
func (s *Sorter) move(pool *parallel.Pool, leaf layout.Leaf, column unsafe.Pointer) {
	s.leaf, s.column = leaf, column
	s.do(pool, gathering)
	s.do(pool, copying)
}

func (s *Sorter) do(pool *parallel.Pool, phase sortPhase) {
	s.phase = phase
	pool.Do((len(s.from)+sortBlock-1)/sortBlock, (*sortJob)(s))
}

// sortJob keeps the workers' entry point out of a Sorter's methods.
type sortJob Sorter

func (j *sortJob) Task(_, task int) {
	s := (*Sorter)(j)
	lo := task * sortBlock
	n := min(sortBlock, len(s.from)-lo)
	if s.phase == placing {
		bins := s.bins()[lo : lo+n]
		clear(bins)
		for _, a := range slices.Backward(s.axes) {
			if values := s.t.cell(a.leaf, lo); s.t.sizes[a.leaf] == 4 {
				refine(bins, unsafe.Slice((*float32)(values), n), a)
			} else {
				refine(bins, unsafe.Slice((*float64)(values), n), a)
			}
		}
		return
	}
	size := int(s.leaf.Type.Size())
	spare := unsafe.Add(unsafe.Pointer(&s.spare[0]), lo*size)
	if s.phase == gathering {
		s.leaf.Gather(spare, s.column, s.from[lo:lo+n])
	} else {
		copy(unsafe.Slice((*byte)(unsafe.Add(s.column, lo*size)), n*size), unsafe.Slice((*byte)(spare), n*size))
	}
}

// refine makes an axis the least significant part of each row's bin.
func refine[F float32 | float64](bins []int32, values []F, a axis) {
	first, last := math.Floor(a.lo*a.perLength), float64(a.bins-1)
	for i, v := range values[:len(bins)] {
		bins[i] = bins[i]*a.bins + binning.Nearest[int32](float64(float64(v)*a.perLength)-first, last)
	}
}
