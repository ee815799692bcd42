package fuzz

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/asm/shoalimpl"
	"github.com/shoal/shoal/internal/flat"
	"github.com/shoal/shoal/internal/routines"
	"github.com/shoal/shoal/kerneltest"
)

// The routines of the spatial index, each against its twin. A check takes its floats from a floatSource, so that it serves both
// the sweep over lengths and alignments and the fuzzer.

// floatSource deals out a fuzzer's values, and then awkward ones.
type floatSource struct {
	*rand.Rand
	given []float32
}

func (s *floatSource) floats(n int) []float32 {
	values := kerneltest.Awkward[float32](s.Rand, n)
	s.given = s.given[copy(values, s.given):]
	return values
}

// finite returns values that are mostly from 0 to 8, and all finite.
func (s *floatSource) finite(n int) []float32 {
	values := s.floats(n)
	for i, v := range values {
		if v-v != 0 || s.IntN(8) > 0 {
			values[i] = float32(s.IntN(64)) / 8
		}
	}
	return values
}

// guarded returns a flat value between guard pages. As words, it spares the sweep a walk over its many fields.
func guarded[T any](c *kerneltest.Case) *T {
	words := kerneltest.Buffer[uintptr](c, int(reflect.TypeFor[T]().Size()/unsafe.Sizeof(uintptr(0))))
	return (*T)(unsafe.Pointer(&words[0]))
}

// agree runs a routine on each instruction set, and requires the results of its twin.
func agree[T any](c *kerneltest.Case, run func() []T) {
	var want []T
	onEachISA(func() {
		if got := run(); asm.Active() == asm.Portable {
			want = got
		} else {
			kerneltest.Equal(c, want, got, kerneltest.Show("isa", asm.Active()))
		}
	})
}

func checkBin(c *kerneltest.Case, s *floatSource) {
	g := routines.Grid{Origin: [3]float32(s.finite(3)), Scale: [3]float32{4, 1.5, 0.7}, Size: [3]int32{s.Int32N(30), 1 + s.Int32N(9), 1}}
	column := func() []float32 { return kerneltest.Input(c, pick(s.Rand, s.floats, s.finite)(c.N)) }
	x, y, z := column(), column(), []float32(nil)
	if s.IntN(2) == 0 {
		z, g.Size[2] = column(), 1+s.Int32N(5)
	}
	agree(c, func() []int32 {
		keys := kerneltest.Buffer[int32](c, c.N)
		g.Bin(keys, x, y, z)
		return keys
	})
}

func checkBounds(c *kerneltest.Case, s *floatSource) {
	values := s.floats(c.N)
	for i, v := range values {
		if v-v != 0 && s.IntN(8) > 0 {
			values[i] = s.Float32()
		}
	}
	values = kerneltest.Input(c, values)
	agree(c, func() []float32 {
		if lo, hi, finite := routines.Bounds(values); finite {
			return []float32{lo, hi}
		}
		return nil
	})
}

func checkAccumulate(c *kerneltest.Case, s *floatSource) {
	counts, total := kerneltest.Awkward[int32](s.Rand, c.N), s.Int32()
	agree(c, func() []int32 {
		sums := kerneltest.Copy(c, counts)
		routines.Accumulate(sums, total)
		return sums
	})
}

// someLanes returns a whole tile of either width, or a part of one.
func someLanes(r *rand.Rand) uint32 {
	whole := uint32(1)<<pick(r, 8, 8, 16) - 1
	return pick(r, whole, 1+r.Uint32N(whole), 1+r.Uint32N(whole))
}

// filterCase is points, ranges over them and a tile of queries.
type filterCase struct {
	routines.Points
	ranges routines.Ranges
	tile   *shoalimpl.Tile
	box    routines.Box
	seam   bool
}

func newFilterCase(c *kerneltest.Case, s *floatSource) *filterCase {
	inf := float32(math.Inf(1))
	f := &filterCase{Points: routines.Points{Period: [3]float32{inf, inf, inf}}, seam: s.IntN(2) == 0}
	f.tile = guarded[shoalimpl.Tile](c)
	f.tile.Active = someLanes(s.Rand)
	// Only a tile that reaches less than half a period is tested lane by lane.
	spread := pick(s.Rand, 8, 24)
	for axis, lanes := range []*[shoalimpl.MaxLanes]float32{&f.tile.X, &f.tile.Y, &f.tile.Z}[:2+s.IntN(2)] {
		values := append(s.finite(c.N), s.floats(shoalimpl.MaxLanes)...)
		if s.IntN(2) == 0 {
			f.Period[axis] = 8
			for i, v := range values[:c.N] {
				values[i] = float32(math.Mod(math.Abs(float64(v)), 8))
			}
		}
		f.At[axis] = kerneltest.Input(c, values)[:c.N]
		corner := pick(s.Rand, s.Float32()*5, s.Float32()*5, 0, 8-float32(spread)/8)
		for lane := range lanes {
			lanes[lane], f.tile.R[lane] = corner+float32(s.IntN(spread))/8, pick[float32](s.Rand, 0, 1, 1.25, 2, 2)
		}
	}
	require.True(c, routines.Enclose(f.tile, f.tile.Active, f.At[2] != nil, &f.box))
	edges := make([]int32, 2*s.IntN(pick(s.Rand, 3, routines.MaxRanges+1)))
	for i := range edges {
		edges[i] = pick(s.Rand, s.Int32N(int32(c.N+1)), s.Int32N(int32(c.N+1)), int32(c.N))
	}
	slices.Sort(edges)
	for ; len(edges) > 0; edges, f.ranges.Len = edges[2:], f.ranges.Len+1 {
		f.ranges.At[f.ranges.Len] = routines.Range{Lo: edges[0], Hi: edges[1]}
	}
	return f
}

// hit is what a filter says of a point.
type hit struct {
	Index  int32
	Values [3]float32
}

// drain joins a filter's batches, whose sizes may differ between instruction sets.
func (f *filterCase) drain(c *kerneltest.Case, room, headroom int, filter func(rs *routines.Ranges, hits []int32) int, values func(i int) [3]float32) {
	agree(c, func() (all []hit) {
		rs, hits := guarded[routines.Ranges](c), kerneltest.Buffer[int32](c, room)
		for *rs = f.ranges; !rs.Empty(); {
			n := filter(rs, hits)
			for i, index := range hits[:n] {
				all = append(all, hit{index, values(i)})
			}
			// Stopping with room to spare would cost only speed.
			require.True(c, rs.Empty() || room-n < headroom, "stopped after %d hits of %d", n, room)
		}
		return all
	})
}

func checkNear(c *kerneltest.Case, s *floatSource) {
	f, d2 := newFilterCase(c, s), kerneltest.Buffer[float32](c, shoalimpl.MaxLanes+s.IntN(40))
	f.box.R = pick(s.Rand, 2.5, 4, s.finite(1)[0])
	f.drain(c, len(d2), shoalimpl.MaxLanes, func(rs *routines.Ranges, hits []int32) int { return f.Near(&f.box, f.seam, rs, hits, d2) },
		func(i int) [3]float32 { return [3]float32{d2[i]} })
}

func checkNearBox(c *kerneltest.Case, s *floatSource) {
	f, kept := newFilterCase(c, s), pick(s.Rand, nil, guarded[routines.Kept](c))
	f.drain(c, shoalimpl.MaxLanes+s.IntN(40), shoalimpl.MaxLanes, func(rs *routines.Ranges, hits []int32) int { return f.NearBox(&f.box, f.seam, rs, hits, kept) },
		func(i int) (at [3]float32) {
			if kept != nil {
				at = [3]float32{kept[0][i], kept[1][i], kept[2][i]}
			}
			return at
		})
}

func checkList(c *kerneltest.Case, s *floatSource) {
	newFilterCase(c, s).drain(c, 2*shoalimpl.MaxLanes+s.IntN(40), 2*shoalimpl.MaxLanes, (*routines.Ranges).List, func(int) (none [3]float32) { return none })
}

func checkNearLanes(c *kerneltest.Case, s *floatSource) {
	f := newFilterCase(c, s)
	f.drain(c, shoalimpl.MaxHits, shoalimpl.MaxLanes, func(rs *routines.Ranges, hits []int32) int {
		return copy(hits, f.tile.Hits[:f.NearLanes(f.tile, f.tile.Active, &f.box, f.seam, rs)])
	}, func(int) (none [3]float32) { return none })
}

// checkTable calls find with a table of some c.N bins, and a tile near them.
func checkTable(c *kerneltest.Case, s *floatSource, find func(t *routines.Table, f *filterCase, rs *routines.Ranges) bool) {
	f, size := newFilterCase(c, s), [3]int32{1, 1 + s.Int32N(8), 1}
	g := routines.Grid{Origin: [3]float32{s.Float32(), -s.Float32(), s.Float32()}, Scale: [3]float32{2, pick[float32](s.Rand, 0.3, 1)}}
	if f.At[2] != nil {
		size[2], g.Scale[2] = 1+s.Int32N(8), pick[float32](s.Rand, 0.3, 1)
	}
	size[0] += int32(c.N) / 4
	g.Size = size
	limits := routines.Limits{Lo: [3]float32{-9, -9, -9}, Hi: [3]float32{19, 19, 19}, Span: [3]float32{9, 9, 9}}
	pick(s.Rand, &limits.Lo, &limits.Hi, &limits.Span)[s.IntN(3)] = s.finite(1)[0]
	if axis, reach := s.IntN(3), routines.Reach(f.box.R); s.IntN(2) == 0 {
		// Exactly on a limit.
		lo, hi := f.box.Lo[axis]-reach, f.box.Hi[axis]+reach
		edge := s.IntN(3)
		[...]*[3]float32{&limits.Lo, &limits.Hi, &limits.Span}[edge][axis] = [...]float32{lo, hi, hi - lo}[edge]
	}
	if s.IntN(4) == 0 {
		bad := pick(s.Rand, float32(math.NaN()), float32(math.Inf(1)), -1, s.floats(1)[0])
		pick(s.Rand, &f.tile.X, &f.tile.Y, &f.tile.Z, &f.tile.R)[s.IntN(pick(s.Rand, 8, shoalimpl.MaxLanes))] = bad
	}
	var t routines.Table
	t.Reset(&g, kerneltest.Input(c, kerneltest.Awkward[int32](s.Rand, int(g.Bins())+1)), &f.Points, limits)
	agree(c, func() []routines.Range {
		if rs := guarded[routines.Ranges](c); find(&t, f, rs) {
			return rs.At[rs.Next:rs.Len]
		}
		return nil
	})
}

func checkCover(c *kerneltest.Case, s *floatSource) {
	checkTable(c, s, func(t *routines.Table, f *filterCase, rs *routines.Ranges) bool {
		return routines.Enclose(f.tile, f.tile.Active, f.At[2] != nil, &f.box) && t.Cover(&f.box, rs)
	})
}

func checkLocate(c *kerneltest.Case, s *floatSource) {
	checkTable(c, s, func(t *routines.Table, f *filterCase, rs *routines.Ranges) bool {
		return t.Locate(f.tile, f.At[2] != nil, &f.box, rs)
	})
}

func checkEnclose(c *kerneltest.Case, s *floatSource) {
	t, box := guarded[shoalimpl.Tile](c), guarded[routines.Box](c)
	columns := []*[shoalimpl.MaxLanes]float32{&t.X, &t.Y, &t.Z, &t.R}
	for _, column := range columns {
		copy(column[:], s.finite(shoalimpl.MaxLanes))
	}
	pick(s.Rand, columns...)[s.IntN(shoalimpl.MaxLanes)] = pick(s.Rand, float32(math.NaN()), float32(math.Inf(1)), s.floats(1)[0])
	lanes, hasZ := someLanes(s.Rand), s.IntN(2) == 0
	agree(c, func() (corners []float32) {
		if routines.Enclose(t, lanes, hasZ, box) {
			for _, v := range slices.Concat(box.Lo[:], box.Hi[:], []float32{box.MinR, box.R}) {
				corners = append(corners, v+0) // Either zero will do.
			}
		}
		return corners
	})
}

type routineCheck func(c *kerneltest.Case, s *floatSource)

func TestIndexRoutinesStayInTheirSlices(t *testing.T) {
	for name, check := range map[string]routineCheck{
		"bin": checkBin, "bounds": checkBounds, "accumulate": checkAccumulate, "near": checkNear, "nearBox": checkNearBox,
		"list": checkList, "nearLanes": checkNearLanes, "cover": checkCover, "locate": checkLocate, "enclose": checkEnclose,
	} {
		t.Run(name, func(t *testing.T) {
			kerneltest.Sweep(t, func(c *kerneltest.Case) { check(c, &floatSource{Rand: c.Rand}) })
		})
	}
}

// This filter's room is fixed, so only many points make it stop in the middle of its ranges.
func TestNearLanesCarriesOnAfterAFullBatch(t *testing.T) {
	for i := range 24 {
		kerneltest.Run(t, 20_000+i, func(c *kerneltest.Case) { checkNearLanes(c, &floatSource{Rand: c.Rand}) })
	}
}

func TestFiltersRefuseRangesOutsideThePoints(t *testing.T) {
	kerneltest.Run(t, 40, func(c *kerneltest.Case) {
		box := routines.Box{R: 1}
		for short := range 5 { // Which column, in 2D and then in 3D.
			points := routines.Points{Period: [3]float32{8, 8, 8}} // Long enough to test lane by lane at a seam.
			for axis := range 2 + min(short/2, 1) {
				points.At[axis] = make([]float32, 1000)
			}
			points.At[[...]int{0, 1, 0, 1, 2}[short]] = kerneltest.Input(c, make([]float32, c.N+shoalimpl.MaxLanes))[:c.N]
			for _, outside := range []routines.Range{{Lo: 0, Hi: 500}, {Lo: -16, Hi: 0}, {Lo: 57, Hi: 58}} {
				ranges := func() *routines.Ranges {
					return &routines.Ranges{At: [routines.MaxRanges + 1]routines.Range{outside}, Len: 1}
				}
				for _, seam := range []bool{false, true} {
					requireRefusal(c, &points, &box, seam, ranges)
				}
			}
		}
	})
}

// requireRefusal tries each copy of each filter's loop.
func requireRefusal(t testing.TB, points *routines.Points, box *routines.Box, seam bool, ranges func() *routines.Ranges) {
	tile, d2 := new(shoalimpl.Tile), make([]float32, shoalimpl.MaxHits)
	onEachISA(func() {
		if asm.Active() == asm.Portable { // Go checks its own bounds.
			return
		}
		for _, filter := range []func(){
			func() { points.Near(box, seam, ranges(), tile.Hits[:len(d2)], d2) },
			func() { points.NearBox(box, seam, ranges(), tile.Hits[:], nil) },
			func() { points.NearBox(box, seam, ranges(), tile.Hits[:], new(routines.Kept)) },
			func() { points.NearLanes(tile, 1, box, seam, ranges()) },
			func() { points.NearLanes(tile, 1<<asm.Active().Lanes()-1, box, seam, ranges()) },
		} {
			require.PanicsWithValue(t, "routines: range outside the points", filter)
		}
	})
}

// Assembly is never preempted, so it must return in good time however little it finds.
func TestFiltersReturnBeforeALongRangeEnds(t *testing.T) {
	const n = 1 << 18
	column := make([]float32, n, n+shoalimpl.MaxLanes)
	points, hits := routines.Points{At: [3][]float32{column, column}}, make([]int32, 2*n)
	far := routines.Box{Lo: [3]float32{9}, Hi: [3]float32{9}, R: 1}
	for name, filter := range map[string]func(rs *routines.Ranges){
		"near":    func(rs *routines.Ranges) { points.Near(&far, false, rs, hits, make([]float32, len(hits))) },
		"nearBox": func(rs *routines.Ranges) { points.NearBox(&far, false, rs, hits, nil) },
		"nearLanes": func(rs *routines.Ranges) {
			points.NearLanes(&shoalimpl.Tile{X: [shoalimpl.MaxLanes]float32{9}}, 1, &far, false, rs)
		},
		"list": func(rs *routines.Ranges) { rs.List(hits) },
	} {
		onEachISA(func() {
			rs := routines.Ranges{At: [routines.MaxRanges + 1]routines.Range{{Hi: n}}, Len: 1}
			filter(&rs)
			require.Equal(t, asm.Active() == asm.Portable, rs.Empty(), "%s on %s", name, asm.Active())
		})
	}
}

func fuzzRoutine(f *testing.F, check routineCheck) {
	f.Add(uint64(1), uint16(1000), []byte("eight by"))
	f.Fuzz(func(t *testing.T, seed uint64, n uint16, data []byte) {
		kerneltest.Run(t, int(n%(shoalimpl.MaxHits-shoalimpl.MaxLanes)), func(c *kerneltest.Case) {
			check(c, &floatSource{rand.New(rand.NewPCG(seed, 0)), flat.FromBytes[float32](data)})
		})
	})
}

func FuzzBin(f *testing.F)        { fuzzRoutine(f, checkBin) }
func FuzzBounds(f *testing.F)     { fuzzRoutine(f, checkBounds) }
func FuzzAccumulate(f *testing.F) { fuzzRoutine(f, checkAccumulate) }
func FuzzNear(f *testing.F)       { fuzzRoutine(f, checkNear) }
func FuzzNearBox(f *testing.F)    { fuzzRoutine(f, checkNearBox) }
func FuzzList(f *testing.F)       { fuzzRoutine(f, checkList) }
func FuzzNearLanes(f *testing.F)  { fuzzRoutine(f, checkNearLanes) }
func FuzzCover(f *testing.F)      { fuzzRoutine(f, checkCover) }
func FuzzLocate(f *testing.F)     { fuzzRoutine(f, checkLocate) }
func FuzzEnclose(f *testing.F)    { fuzzRoutine(f, checkEnclose) }
