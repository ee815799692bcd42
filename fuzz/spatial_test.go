package fuzz

import (
	"cmp"
	"iter"
	"math"
	"math/bits"
	"reflect"
	"slices"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/asm/shoalimpl"
	"github.com/shoal/shoal/internal/flat"
	"github.com/shoal/shoal/internal/tiling"
	"github.com/shoal/shoal/kerneltest"
	"github.com/shoal/shoal/messaging"
)

// spatialList is a finalized list of either dimension, whose messages are their rows.
type spatialList struct {
	read   func(at [3]float32, r float32) iter.Seq2[*int32, float32]
	near   func(at [3]float32, r float32) []neighbour // Through a port.
	search tiling.Search
}

// searchOf finds a list's index as a compiled rule does, by walking its fields.
func searchOf(list any) tiling.Search {
	field := reflect.ValueOf(list).Elem().FieldByName("source")
	return reflect.NewAt(field.Type(), unsafe.Pointer(field.UnsafeAddr())).Interface().(tiling.Search)
}

func newSpatialList(t *testing.T, o *oracle) spatialList {
	if o.dims == 2 {
		l, err := messaging.NewSpatial2D[int32](o.radius, o.options()...)
		require.NoError(t, err)
		for row, p := range o.points {
			l.Output(int32(row), p[0], p[1])
		}
		l.Finalize()
		in := l.In()
		return spatialList{
			func(at [3]float32, r float32) iter.Seq2[*int32, float32] { return l.ReadNearby(at[0], at[1], r) },
			func(at [3]float32, r float32) (found []neighbour) {
				for row, d := range in.Near(at[0], at[1], r) {
					found = append(found, neighbour{*row, [3]float32{d.DX, d.DY}, d.D2})
				}
				return found
			},
			searchOf(l),
		}
	}
	l, err := messaging.NewSpatial3D[int32](o.radius, o.options()...)
	require.NoError(t, err)
	var rows []int32
	var at [3][]float32
	for row, p := range o.points {
		rows, at[0], at[1], at[2] = append(rows, int32(row)), append(at[0], p[0]), append(at[1], p[1]), append(at[2], p[2])
	}
	require.NoError(t, l.OutputAll(rows, at[0], at[1], at[2]))
	l.Finalize()
	in := l.In()
	return spatialList{
		func(at [3]float32, r float32) iter.Seq2[*int32, float32] { return l.ReadNearby(at[0], at[1], at[2], r) },
		func(at [3]float32, r float32) (found []neighbour) {
			for row, d := range in.Near(at[0], at[1], at[2], r) {
				found = append(found, neighbour{*row, [3]float32{d.DX, d.DY, d.DZ}, d.D2})
			}
			return found
		},
		searchOf(l),
	}
}

// rows returns each sorted message's row: a query that reaches everything yields them in order.
func (l spatialList) rows() (rows []int32) {
	for row := range l.read([3]float32{}, math.MaxFloat32) {
		rows = append(rows, *row)
	}
	return rows
}

func addSceneSeeds(f *testing.F, count int) {
	for seed := range count {
		f.Add(uint64(seed), uint16(seed*seed*7%1500), []byte{})
	}
}

func onEachISA(run func()) {
	for _, isa := range asm.Supported() {
		func() {
			defer asm.Use(isa)()
			run()
		}()
	}
}

// FuzzReadNearby holds plain reads and ports against the oracle, and their order against that on other instruction sets.
func FuzzReadNearby(f *testing.F) {
	addSceneSeeds(f, 100)
	f.Fuzz(func(t *testing.T, seed uint64, n uint16, extra []byte) {
		var firstOrder []int32
		onEachISA(func() {
			s := newScene(seed, int(n%2048), flat.FromBytes[float32](extra))
			list := newSpatialList(t, &s.oracle)
			var order []int32
			for range 24 {
				at, r := s.query()
				got, i := list.near(at, r), 0
				for row, d2 := range list.read(at, r) {
					if i >= len(got) || got[i].Row != *row || got[i].D2 != d2 {
						t.Fatalf("at %v within %v, read %d is row %d at %v, but the port gives %v", at, r, i, *row, d2, got)
					}
					order, i = append(order, *row), i+1
				}
				require.Len(t, got, i)
				slices.SortFunc(got, func(a, b neighbour) int { return cmp.Compare(a.Row, b.Row) })
				if want := s.near(at, r); !slices.Equal(want, got) {
					require.Equal(t, want, got, "at %v within %v on %v", at, r, asm.Active())
				}
			}
			if asm.Active() == asm.Portable {
				firstOrder = order
			}
			require.True(t, slices.Equal(firstOrder, order), "the order of reads differs on %v", asm.Active())
		})
	})
}

// FuzzScanner plays a compiled kernel of each width. What its lanes accept must be what plain reads give, in their order.
func FuzzScanner(f *testing.F) {
	addSceneSeeds(f, 100)
	f.Fuzz(func(t *testing.T, seed uint64, n uint16, extra []byte) {
		s := newScene(seed, int(n%2048), flat.FromBytes[float32](extra))
		list := newSpatialList(t, &s.oracle)
		rows, readers := list.rows(), orderedReaders(t, s, list.search)
		onEachISA(func() {
			scanner, width := list.search.NewScanner(), pick(s.Rand, asm.Active().Lanes(), asm.Active().Lanes(), 1, 8, 16)
			sizes, total := scanner.Cut(nil, readers[0], readers[1], readers[2], width), 0
			for _, size := range sizes {
				require.True(t, size >= 1 && int(size) <= width, "a tile of %d", size)
				if s.IntN(len(sizes)) < 8 {
					checkTile(t, s, rows, scanner, s.tile(readers, total, int(size), width))
				}
				total += int(size)
			}
			require.Len(t, readers[0], total)
		})
	})
}

// orderedReaders returns the positions of readers in the order of the index: the senders themselves, or others.
func orderedReaders(t *testing.T, s *scene, search tiling.Search) (sorted [3][]float32) {
	points := s.wrapped
	if s.IntN(2) == 0 {
		points = make([][3]float32, s.IntN(300))
		for i := range points {
			points[i], _ = s.query()
		}
	}
	var at [3][]float32
	for axis := range s.dims {
		at[axis] = []float32{}
		for _, p := range points {
			at[axis] = append(at[axis], p[axis])
		}
	}
	order := search.Order(at[0], at[1], at[2], nil)
	require.Len(t, slices.Compact(slices.Sorted(slices.Values(order.Rows))), len(points))
	for axis := range s.dims {
		sorted[axis] = []float32{}
		for _, row := range order.Rows {
			sorted[axis] = append(sorted[axis], at[axis][row])
		}
		kerneltest.Equal(t, sorted[axis], order.At[axis])
	}
	return sorted
}

// tile asks for consecutive readers. Now and then lanes stray, change their radius or drop out.
func (s *scene) tile(readers [3][]float32, first, size, width int) *shoalimpl.Tile {
	t := &shoalimpl.Tile{Width: uint32(width), Cost: pick[uint32](s.Rand, 5, 20, 60), Fresh: 1}
	columns, unruly := []*[shoalimpl.MaxLanes]float32{&t.X, &t.Y, &t.Z, &t.R}, s.IntN(3) == 0
	for _, column := range columns {
		copy(column[:], kerneltest.Awkward[float32](s.Rand, shoalimpl.MaxLanes))
	}
	for lane := range size {
		if lane < size-1 && unruly && s.IntN(4) == 0 {
			continue
		}
		at, r := s.query()
		if !unruly || s.IntN(4) > 0 {
			for axis := range s.dims {
				at[axis] = readers[axis][first+lane]
			}
		}
		if !unruly {
			r = s.radius
		}
		for axis := range s.dims {
			columns[axis][lane] = at[axis]
		}
		t.R[lane] = r
		t.Active |= 1 << lane
	}
	return t
}

func checkTile(t *testing.T, s *scene, rows []int32, scanner tiling.Scanner, tile *shoalimpl.Tile) {
	position := func(tile *shoalimpl.Tile, lane int) (p [3]float32) {
		copy(p[:s.dims], []float32{tile.X[lane], tile.Y[lane], tile.Z[lane]})
		return p
	}
	asked := *tile
	var offered [shoalimpl.MaxLanes][]int32
	var seams uint32
	for tile.More = 1; tile.More != 0; tile.Fresh = 0 {
		require.NoError(t, scanner.Next(tile))
		require.Zero(t, tile.Lanes&^asked.Active)
		seams |= tile.Lanes * tile.Seam
		for lanes := tile.Lanes; lanes != 0; lanes &= lanes - 1 {
			lane := bits.TrailingZeros32(lanes)
			offered[lane] = append(offered[lane], tile.Hits[:shoalimpl.MaxHits][:tile.Count]...)
		}
	}
	for lanes := asked.Active; lanes != 0; lanes &= lanes - 1 {
		lane := bits.TrailingZeros32(lanes)
		at, has := position(tile, lane), make([]bool, len(rows))
		require.Equal(t, s.wrap(position(&asked, lane)), at)
		for i, hit := range offered[lane] {
			if has[rows[hit]] = true; i > 0 && hit <= offered[lane][i-1] {
				t.Fatalf("lane %d is offered %d after %d", lane, hit, offered[lane][i-1])
			}
		}
		for _, n := range s.near(at, asked.R[lane]) {
			p := s.wrapped[n.Row]
			wraps := n.Offset != [3]float32{p[0] - at[0], p[1] - at[1], p[2] - at[2]}
			if !has[n.Row] || wraps && seams>>lane&1 == 0 {
				t.Fatalf("lane %d at %v within %v misses %+v, or its seam, on %v", lane, at, asked.R[lane], n, asm.Active())
			}
		}
	}
}
