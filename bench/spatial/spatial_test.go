package spatial

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/bench"
	"github.com/shoal/shoal/bench/points"
	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/parallel"
	"github.com/shoal/shoal/step"
)

var sizes = []int{1_000, 100_000}

// list is a spatial list of either dimension, with calls that each go over a whole set of points.
type list struct {
	step.List
	finalize, output, outputAll func()
	read, near                  func() (found int)
}

func newList(b *testing.B, at points.Set, options ...messaging.Option) list {
	x, y, z := at.XYZ()
	rows := make([]int32, len(x))
	if z == nil {
		l, err := messaging.NewSpatial2D[int32](1, options...)
		require.NoError(b, err)
		in := l.In()
		return list{
			List: l, finalize: l.Finalize,
			outputAll: func() { check(b, l.OutputAll(rows, x, y)) },
			output: func() {
				for i := range x {
					l.Output(int32(i), x[i], y[i])
				}
			},
			read: func() int { return read2D(l, x, y) },
			near: func() int { return near2D(&in, x, y) },
		}
	}
	l, err := messaging.NewSpatial3D[int32](1, options...)
	require.NoError(b, err)
	in := l.In()
	return list{
		List: l, finalize: l.Finalize,
		outputAll: func() { check(b, l.OutputAll(rows, x, y, z)) },
		output: func() {
			for i := range x {
				l.Output(int32(i), x[i], y[i], z[i])
			}
		},
		read: func() int { return read3D(l, x, y, z) },
		near: func() int { return near3D(&in, x, y, z) },
	}
}

func check(b *testing.B, err error) {
	if err != nil {
		b.Fatal(err)
	}
}

func read2D(l *messaging.Spatial2D[int32], x, y []float32) (found int) {
	for i := range x {
		for range l.ReadNearby(x[i], y[i], 1) {
			found++
		}
	}
	return found
}

func read3D(l *messaging.Spatial3D[int32], x, y, z []float32) (found int) {
	for i := range x {
		for range l.ReadNearby(x[i], y[i], z[i], 1) {
			found++
		}
	}
	return found
}

func near2D(in *messaging.In2D[int32], x, y []float32) (found int) {
	for i := range x {
		for range in.Near(x[i], y[i], 1) {
			found++
		}
	}
	return found
}

func near3D(in *messaging.In3D[int32], x, y, z []float32) (found int) {
	for i := range x {
		for range in.Near(x[i], y[i], z[i], 1) {
			found++
		}
	}
	return found
}

// eachShape runs f on a finalized list of each shape and size, on each instruction set.
func eachShape(b *testing.B, f func(b *testing.B, l list, n int)) {
	for _, n := range sizes {
		for _, c := range []struct {
			name    string
			at      points.Set
			options []messaging.Option
		}{
			{"2d-k10", points.Uniform(2, n, 10), nil},
			{"2d-k50", points.Uniform(2, n, 50), nil},
			{"3d-k30", points.Uniform(3, n, 30), nil},
			{"periodic", points.Uniform(3, n, 30), periodicOver(points.Uniform(3, n, 30))},
			{"outliers", points.Uniform(3, n, 30).WithOutliers(), nil},
			{"clumps", points.Clumps(n), nil},
			{"isolated", points.Cube(3, n, 0, 1e6), nil},
			{"isolated-far", points.Cube(3, n, 1e10, 1e10), nil},
		} {
			b.Run(fmt.Sprintf("shape=%s/n=%d", c.name, n), func(b *testing.B) {
				bench.EachISA(b, func(b *testing.B) {
					l := newList(b, c.at, c.options...)
					l.outputAll()
					l.finalize()
					f(b, l, n)
					bench.ReportPer(b, n, "point")
				})
			})
		}
	}
}

func periodicOver(at points.Set) []messaging.Option {
	return []messaging.Option{messaging.Periodic(slices.Max(at[0]), slices.Max(at[1]), slices.Max(at[2]))}
}

// BenchmarkFinalize includes Clear and OutputAll, without which there is nothing to finalize.
func BenchmarkFinalize(b *testing.B) {
	eachShape(b, func(b *testing.B, l list, _ int) {
		for b.Loop() {
			l.Clear()
			l.outputAll()
			l.finalize()
		}
	})
}

func BenchmarkReadNearby(b *testing.B) {
	eachShape(b, func(b *testing.B, l list, n int) { timeReads(b, l.read, n) })
}

// BenchmarkNear is the loop of a rule that is not compiled.
func BenchmarkNear(b *testing.B) {
	eachShape(b, func(b *testing.B, l list, n int) { timeReads(b, l.near, n) })
}

func timeReads(b *testing.B, read func() int, n int) {
	found := 0
	for b.Loop() {
		found = read()
	}
	require.GreaterOrEqual(b, found, n)
	b.ReportMetric(float64(found)/float64(n), "found/point")
}

// eachSize runs f on an even cloud in 3D of each size, after a first call that takes the memory.
func eachSize(b *testing.B, sizes []int, f func(l list)) {
	for _, n := range sizes {
		b.Run(fmt.Sprintf("n=%d", n), func(b *testing.B) {
			l := newList(b, points.Uniform(3, n, 30))
			l.outputAll()
			f(l)
			b.ReportAllocs()
			for b.Loop() {
				f(l)
			}
			bench.ReportPer(b, n, "point")
		})
	}
}

func BenchmarkOutput(b *testing.B) {
	eachSize(b, sizes, func(l list) {
		l.Clear()
		l.output()
	})
}

func BenchmarkOutputAll(b *testing.B) {
	eachSize(b, sizes, func(l list) {
		l.Clear()
		l.outputAll()
	})
}

// BenchmarkSeal includes Clear and OutputAll, which one worker does.
func BenchmarkSeal(b *testing.B) {
	for _, workers := range []int{1, 2} {
		b.Run(fmt.Sprintf("workers=%d", workers), func(b *testing.B) {
			s := &step.Scope{Pool: parallel.NewPool(workers)}
			defer s.Pool.Close()
			eachSize(b, []int{1_000, 100_000, 1_000_000, 10_000_000}, func(l list) {
				l.Clear()
				l.outputAll()
				check(b, l.Seal(s))
			})
		})
	}
}

func BenchmarkSaveAndLoad(b *testing.B) {
	var saved bytes.Buffer
	eachSize(b, sizes, func(l list) {
		check(b, l.SaveState(&saved))
		check(b, l.LoadState(&saved))
	})
}

func BenchmarkBruteForce(b *testing.B) {
	for _, n := range sizes {
		b.Run(fmt.Sprintf("n=%d", n), func(b *testing.B) {
			l, sum := messaging.NewBruteForce[int32](messaging.Capacity(n)), 0
			b.ReportAllocs()
			for b.Loop() {
				l.Clear()
				for range n {
					l.Output(1)
				}
				l.Finalize()
				for _, m := range l.ReadAll() {
					sum += int(m)
				}
			}
			require.Equal(b, b.N*n, sum)
			bench.ReportPer(b, n, "message")
		})
	}
}
