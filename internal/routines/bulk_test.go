package routines

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/asm/shoalimpl"
	"github.com/shoal/shoal/kerneltest"
)

// sweepEachISA runs a guard-page sweep on each path.
func sweepEachISA(t *testing.T, check func(c *kerneltest.Case)) {
	for _, isa := range asm.Supported() {
		t.Run(isa.String(), func(t *testing.T) {
			defer asm.Use(isa)()
			kerneltest.Sweep(t, check)
		})
	}
}

// fuzzEachISA runs a check on each path, at a fuzzed length of up to most and with fuzzed draws.
func fuzzEachISA(f *testing.F, most int, check func(c *kerneltest.Case)) {
	for seed := range uint64(24) {
		f.Add(seed, uint16(seed*97))
	}
	f.Fuzz(func(t *testing.T, seed uint64, n uint16) {
		for _, isa := range asm.Supported() {
			defer asm.Use(isa)()
			kerneltest.Run(t, int(n)%(most+1), func(c *kerneltest.Case) {
				c.Rand = rand.New(rand.NewPCG(seed, 0))
				check(c)
			})
		}
	})
}

// lattice returns coordinates among which many distances tie, and a few awkward ones.
func lattice(c *kerneltest.Case, n int) []float32 {
	values := kerneltest.Awkward[float32](c.Rand, n)
	for i := range values {
		if c.Rand.IntN(8) > 0 {
			values[i] = float32(c.Rand.IntN(16)) / 4
		}
	}
	return values
}

func checkMatch(c *kerneltest.Case) {
	report := Report(c.Rand.IntN(4))
	s := Candidates{Dims: 2 + c.Rand.IntN(2), Wraps: c.Rand.IntN(2) == 0, Period: [3]float32{4, float32(math.Inf(1)), 3.75}}
	s.Period[c.Rand.IntN(3)] = 4.25
	var p Probes
	var at Kept
	for axis := range at {
		copy(at[axis][:], lattice(c, c.N))
		p.At[axis] = [shoalimpl.MaxLanes]float32(lattice(c, shoalimpl.MaxLanes))
	}
	p.Limit = [shoalimpl.MaxLanes]float32(lattice(c, shoalimpl.MaxLanes))
	hits := make([]int32, c.N)
	for i := range hits {
		hits[i], p.Row[i%shoalimpl.MaxLanes], p.Count[i%shoalimpl.MaxLanes] = int32(i), int32(c.Rand.IntN(c.N)), int32(i)
	}
	copy(s.Add(&at, c.N), hits)
	first := c.Rand.IntN(shoalimpl.MaxLanes)
	end := first + 1 + c.Rand.IntN(shoalimpl.MaxLanes-first)

	twin, want := p, Found{}
	restore := asm.Use(asm.Portable)
	s.Match(report, &twin, first, end, &want)
	restore()

	padded := c.N + 2*shoalimpl.MaxLanes
	for axis := range s.at {
		s.at[axis] = kerneltest.Input(c, s.at[axis][:padded])
	}
	s.rows = kerneltest.Input(c, s.rows[:padded])[:c.N]
	most := (end-first)*c.N + shoalimpl.MaxLanes
	got := Found{kerneltest.Buffer[int32](c, most)[:0], kerneltest.Buffer[int32](c, most)[:0], kerneltest.Buffer[float32](c, most)[:0]}
	probes := kerneltest.Copy(c, []Probes{p})
	s.Match(report, &probes[0], first, end, &got)
	kerneltest.Equal(c, []Probes{twin}, probes)
	kerneltest.Equal(c, want.Rows, got.Rows)
	kerneltest.Equal(c, want.Firsts, got.Firsts)
	kerneltest.Equal(c, want.D2, got.D2)
}

func checkRank(c *kerneltest.Case) {
	distance := lattice(c, c.N)
	if c.Rand.IntN(2) == 0 {
		for i := range distance {
			distance[i] = c.Rand.Float32()
		}
	}
	rows, d2 := kerneltest.Buffer[int32](c, c.N), kerneltest.Buffer[float32](c, c.N)
	for i, row := range c.Rand.Perm(c.N) {
		distance[row] = float32(math.Abs(float64(distance[row])))
		if math.IsNaN(float64(distance[row])) {
			distance[row] = 0
		}
		rows[i], d2[i] = int32(row), distance[row]
	}
	want := slices.SortedFunc(slices.Values(rows), func(a, b int32) int {
		return cmp.Or(cmp.Compare(distance[a], distance[b]), cmp.Compare(a, b))
	})
	var s Sorter
	k := min(1+c.Rand.IntN(c.N+9), c.N)
	s.Least(k, rows, d2)
	kerneltest.Equal(c, want[:k], rows[:k])
	kerneltest.Equal(c, slices.Sorted(slices.Values(distance))[:k], d2[:k])
}

func checkCollate(c *kerneltest.Case) {
	sources := [][]int32{
		kerneltest.Input(c, kerneltest.Awkward[int32](c.Rand, c.N)),
		kerneltest.Input(c, kerneltest.Awkward[int32](c.Rand, 50)),
	}
	var want []int32
	runs := make([]Run, c.N)
	for i := range runs {
		source := c.Rand.IntN(2)
		start := c.Rand.IntN(len(sources[source]) + 1)
		length := c.Rand.IntN(len(sources[source]) - start + 1)
		runs[i], want = Run{int32(source), int32(start), int32(length)}, append(want, sources[source][start:start+length]...)
	}
	// Assembly leaves a run to Go unless there is room for whole vectors after it.
	got := kerneltest.Buffer[int32](c, len(want)+c.Rand.IntN(2)*c.Rand.IntN(40))
	Collate(got, sources, kerneltest.Input(c, runs))
	kerneltest.Equal(c, want, got[:len(want)])
}

func TestMatchMatchesItsTwin(t *testing.T)           { sweepEachISA(t, checkMatch) }
func TestSorterOrdersByDistanceThenRow(t *testing.T) { sweepEachISA(t, checkRank) }
func TestCollateJoinsRuns(t *testing.T)              { sweepEachISA(t, checkCollate) }

func FuzzMatch(f *testing.F)   { fuzzEachISA(f, shoalimpl.MaxHits, checkMatch) }
func FuzzRank(f *testing.F)    { fuzzEachISA(f, 3*maxRanked, checkRank) }
func FuzzCollate(f *testing.F) { fuzzEachISA(f, 1000, checkCollate) }

func TestCollateRefusesRunsOutsideItsSlices(t *testing.T) {
	for _, run := range []Run{{1, 0, 1}, {-1, 0, 1}, {0, -1, 1}, {0, 0, -1}, {0, 99, 2}, {0, 0, 65}} {
		require.Panics(t, func() { Collate(make([]int32, 64), [][]int32{make([]int32, 100)}, []Run{run}) }, "%+v", run)
	}
}

func TestCollateFetchesAheadOnlyFromItsSources(t *testing.T) {
	runs := append(make([]Run, 40), Run{Source: 1})
	for _, isa := range asm.Supported() {
		restore := asm.Use(isa)
		kerneltest.Run(t, 100, func(c *kerneltest.Case) {
			// The source lies outside the heap, so its header may too.
			sources := unsafe.Slice((*[]int32)(unsafe.Pointer(&kerneltest.Buffer[uintptr](c, 3)[0])), 1)
			clear(unsafe.Slice((*uintptr)(unsafe.Pointer(&sources[0])), 3))
			sources[0] = kerneltest.Buffer[int32](c, c.N)
			require.PanicsWithError(c, "runtime error: index out of range [1] with length 1", func() { Collate(make([]int32, c.N), sources, runs) })
		})
		restore()
	}
}
