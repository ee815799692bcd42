package messaging_test

import (
	"bytes"
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/internal/codec"
	"github.com/shoal/shoal/messaging"
)

type spot = [2]float32

// plane returns a finalized list whose messages are their places in the output.
func plane(t *testing.T, radius float32, spots []spot, options ...messaging.Option) *messaging.Spatial2D[int] {
	l, err := messaging.NewSpatial2D[int](radius, options...)
	require.NoError(t, err)
	for i, at := range spots {
		l.Output(i, at[0], at[1])
	}
	l.Finalize()
	return l
}

func nearby(l *messaging.Spatial2D[int], at spot, r float32) (found []int) {
	for m := range l.ReadNearby(at[0], at[1], r) {
		found = append(found, *m)
	}
	return found
}

func offsets(l *messaging.Spatial2D[int], at spot, r float32) (found []spot) {
	in := l.In()
	for _, d := range in.Near(at[0], at[1], r) {
		found = append(found, spot{d.DX, d.DY})
	}
	return found
}

func squareOf(side int) (spots []spot) {
	for i := range side * side {
		spots = append(spots, spot{float32(i % side), float32(i / side)})
	}
	return spots
}

func strewn(n int, side float32) (spots []spot) {
	r := rand.New(rand.NewPCG(uint64(n), 1))
	for range n {
		spots = append(spots, spot{r.Float32() * side, r.Float32() * side})
	}
	return spots
}

func onEveryISA(t *testing.T, test func(t *testing.T)) {
	for _, isa := range asm.Supported() {
		t.Run(isa.String(), func(t *testing.T) {
			defer asm.Use(isa)()
			test(t)
		})
	}
}

func TestBinsNeverHideAMessage(t *testing.T) {
	onEveryISA(t, func(t *testing.T) {
		// Among others, so that there are many bins.
		others := strewn(500, 8)
		require.Contains(t, nearby(plane(t, 1, append(others, spot{2, 0})), spot{0.99999994, 0}, 1), 500)
		require.Contains(t, nearby(plane(t, 0.3, append(others, spot{0.3, 0})), spot{-1e-9, 0}, 0.3), 500)
		require.Len(t, nearby(plane(t, 1, []spot{{2, 0}}), spot{0.99999994, 0}, 1), 1)
		require.Len(t, nearby(plane(t, 0.3, []spot{{0.3, 0}}), spot{-1e-9, 0}, 0.3), 1)
		require.ElementsMatch(t, []int{0, 1}, nearby(plane(t, 1, []spot{{-5, -5}, {-5.5, -5}}), spot{-5, -5}, 1))
	})
}

func TestTheRadiusIsIncluded(t *testing.T) {
	onEveryISA(t, func(t *testing.T) {
		spots := squareOf(20)
		wrapped, open := plane(t, 1, spots, messaging.Periodic(20, 20)), plane(t, 1, spots)
		for i, at := range spots {
			require.Len(t, nearby(wrapped, at, 1), 5)
			require.Equal(t, []int{i}, nearby(open, at, 0))
			if min(at[0], at[1]) > 0 && max(at[0], at[1]) < 19 {
				require.Len(t, nearby(open, at, 1), 5)
			}
		}
	})
}

func TestPositionsWrapExactly(t *testing.T) {
	for _, c := range []struct{ lo, size, at, want float32 }{
		{0, 400, -1e-9, 0}, {0, 7, 1e10, 4}, {0, 7, 7, 0}, {0, 7, -14, 0}, {0, 7, -0.5, 6.5},
		{-5, 10, 5, -5}, {-5, 10, -5.25, 4.75}, {-5, 10, 1e-30, 1e-30}, {100, 10, 3, 103},
	} {
		l := plane(t, 1, []spot{{c.at, 0}}, messaging.PeriodicAxis(0, c.lo, c.size))
		require.Equal(t, []spot{{0, 0}}, offsets(l, spot{c.want, 0}, 0), "%+v", c)
	}
}

func TestOffsetsTakeTheShorterWay(t *testing.T) {
	onEveryISA(t, func(t *testing.T) {
		box := messaging.Periodic(100, 100)
		require.Equal(t, []spot{{-2, -2}}, offsets(plane(t, 3, []spot{{49, 49}}, box), spot{51, 51}, 3))
		require.Equal(t, []spot{{2, -2}}, offsets(plane(t, 3, []spot{{1, 99}}, box), spot{99, 1}, 3))
		require.Empty(t, offsets(plane(t, 3, []spot{{1, 99}}, messaging.PeriodicAxis(0, 0, 100)), spot{99, 1}, 3))
	})
}

func TestAnyRatioOfBoxToRadius(t *testing.T) {
	onEveryISA(t, func(t *testing.T) {
		for _, c := range []struct{ box, radius float32 }{{1, 0.05}, {105, 10}, {4, 4}, {3, 1.6}, {1, 50}} {
			spots := strewn(300, c.box)
			l := plane(t, c.radius, spots, messaging.Periodic(c.box, c.box))
			square := func(d float32) float32 {
				d = max(d, -d)
				return min(d, c.box-d) * min(d, c.box-d)
			}
			for _, a := range spots[:60] {
				var want []int
				for i, b := range spots {
					if float32(square(b[0]-a[0]))+float32(square(b[1]-a[1])) <= c.radius*c.radius {
						want = append(want, i)
					}
				}
				require.Equal(t, want, slices.Sorted(slices.Values(nearby(l, a, c.radius))), "%+v", c)
			}
		}
		small := plane(t, 4, squareOf(4), messaging.Periodic(4, 4))
		for _, at := range squareOf(4) {
			require.Len(t, slices.Compact(slices.Sorted(slices.Values(nearby(small, at, 4)))), 16)
			require.Len(t, nearby(small, at, 4), 16)
		}
	})
}

func TestAWideQueryCostsOnlyItsMessages(t *testing.T) {
	// A walk over the bins in reach would not end.
	for _, r := range []float32{1e5, 1e18, math.MaxFloat32} {
		require.Equal(t, []int{0}, nearby(plane(t, 1, []spot{{3, 4}}), spot{}, r))
		require.Len(t, nearby(plane(t, 1, strewn(1000, 5e4)), spot{}, r), 1000)
	}
}

func TestACrowdKeepsItsOrder(t *testing.T) {
	onEveryISA(t, func(t *testing.T) {
		found := nearby(plane(t, 1, slices.Repeat([]spot{{7, -7}}, 100_000)), spot{7, -7}, 1)
		require.Len(t, found, 100_000)
		require.True(t, slices.IsSorted(found))
	})
}

func TestNothingStaleIsRead(t *testing.T) {
	l := plane(t, 1, []spot{{0, 0}, {0.5, 0}})
	l.Clear()
	require.True(t, l.IsEmpty())
	require.False(t, l.IsFinalized())
	l.Output(0, 0, 0)
	l.Output(1, 9, 0)
	l.Finalize()
	require.Equal(t, []int{0}, nearby(l, spot{}, 1))

	earlier := l.ReadNearby(0, 0, 1)
	l.Clear()
	require.ErrorIs(t, panicOf(func() { earlier(nil) }), messaging.ErrNotFinalized)
	l.Finalize()
	l.Finalize()
	require.Empty(t, nearby(l, spot{}, 1))
}

func panicOf(f func()) (err error) {
	defer func() { err, _ = recover().(error) }()
	f()
	return nil
}

func TestBadListsAreRefused(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	for _, c := range []struct {
		radius float32
		option messaging.Option
		want   error
		names  string
	}{
		{0, messaging.Capacity(0), messaging.ErrInvalidRadius, "0"},
		{-1, messaging.Capacity(0), messaging.ErrInvalidRadius, "-1"},
		{nan, messaging.Capacity(0), messaging.ErrInvalidRadius, "NaN"},
		{inf, messaging.Capacity(0), messaging.ErrInvalidRadius, "+Inf"},
		{1e19, messaging.Capacity(0), messaging.ErrInvalidRadius, "1e+19"},
		{1e-19, messaging.Capacity(0), messaging.ErrInvalidRadius, "1e-19"},
		{1, messaging.Capacity(-3), messaging.ErrInvalidCapacity, "-3"},
		{1, messaging.Capacity(messaging.MaxMessages + 1), messaging.ErrInvalidCapacity, "1073741825"},
		{1, messaging.Periodic(4, 4), messaging.ErrInvalidBox, "2 sizes"},
		{1, messaging.Periodic(4, 0, 4), messaging.ErrInvalidBox, "along y is 0"},
		{1, messaging.Periodic(4, 4, nan), messaging.ErrInvalidBox, "along z is NaN"},
		{1, messaging.PeriodicAxis(3, 0, 4), messaging.ErrInvalidBox, "axis 3"},
		{1, messaging.PeriodicAxis(0, inf, 4), messaging.ErrInvalidBox, "x = +Inf"},
		{1, messaging.PeriodicAxis(0, 1e10, 4), messaging.ErrInvalidBox, "1e+10"},
	} {
		l, err := messaging.NewSpatial3D[int](c.radius, c.option)
		require.ErrorIs(t, err, c.want)
		require.ErrorContains(t, err, c.names)
		require.Nil(t, l)
	}
}

func TestFailedCallsNameTheValueAndChangeNothing(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	l, err := messaging.NewSpatial3D[string](1, messaging.PeriodicAxis(0, 0, 10))
	require.NoError(t, err)
	l.Output("kept", 1, 2, 3)
	refused := func(want error, names string, errs ...error) {
		t.Helper()
		for _, err := range errs {
			require.ErrorIs(t, err, want)
			require.ErrorContains(t, err, names)
			require.Equal(t, 1, l.Len())
		}
	}
	write := func(x, y, z float32) []error {
		return []error{
			l.TryOutput("", x, y, z), panicOf(func() { l.Output("", x, y, z) }),
			l.OutputAll(make([]string, 2), []float32{1, x}, []float32{2, y}, []float32{3, z}),
		}
	}
	read := func(x, y, z, r float32) []error {
		_, err := l.TryReadNearby(x, y, z, r)
		return []error{err, panicOf(func() { l.ReadNearby(x, y, z, r) })}
	}
	refused(messaging.ErrInvalidPosition, "x is NaN", write(nan, 0, 0)...)
	refused(messaging.ErrInvalidPosition, "z is -Inf", write(-3, 0, -inf)...)
	refused(messaging.ErrInvalidPosition, "message 1", write(0, inf, 0)[2])
	refused(asm.ErrLength, "0 values of y", l.OutputAll(make([]string, 1), []float32{1}, nil, []float32{3}))
	refused(messaging.ErrNotFinalized, "", read(0, 0, 0, 1)...)
	l.Finalize()
	refused(messaging.ErrAlreadyFinalized, "", write(0, 0, 0)...)
	refused(messaging.ErrInvalidPosition, "y is +Inf", read(0, inf, 0, 1)...)
	refused(messaging.ErrInvalidRadius, "NaN", read(0, 0, 0, nan)...)
	refused(messaging.ErrInvalidRadius, "+Inf", read(0, 0, 0, inf)...)
	refused(messaging.ErrInvalidRadius, "-2", read(0, 0, 0, -2)...)

	all, err := l.TryReadNearby(1, 2, 5, 100)
	require.NoError(t, err)
	found := map[string]float32{}
	for m, d2 := range all {
		found[*m] = d2
	}
	require.Equal(t, map[string]float32{"kept": 4}, found)
}

func TestReadsNestAndRunAtOnce(t *testing.T) {
	spots := strewn(400, 10)
	l := plane(t, 1, spots)
	var readers sync.WaitGroup
	for i := range 4 {
		readers.Go(func() {
			var outer []int
			for m := range l.ReadNearby(spots[i][0], spots[i][1], 4) {
				outer = append(outer, *m)
				assert.Contains(t, nearby(l, spots[*m], 4), i)
				for range l.ReadNearby(5, 5, 9) {
					break
				}
			}
			assert.Equal(t, nearby(l, spots[i], 4), outer)
		})
	}
	readers.Wait()
}

func TestATickFromPlainGoAllocatesNothing(t *testing.T) {
	onEveryISA(t, func(t *testing.T) {
		spots := append(strewn(2000, 30), spot{1e9, 1e9})
		l, err := messaging.NewSpatial2D[int](1, messaging.PeriodicAxis(0, 0, 30))
		require.NoError(t, err)
		in, found := l.In(), 0
		require.Zero(t, testing.AllocsPerRun(2, func() {
			l.Clear()
			for i, at := range spots {
				l.Output(i, at[0], at[1])
			}
			l.Finalize()
			for _, at := range spots {
				for range l.ReadNearby(at[0], at[1], 1) {
					found++
				}
				for range in.Near(at[0], at[1], 1) {
					found++
				}
			}
		}))
		require.Greater(t, found, 6*len(spots))
	})
}

func TestCapacityAndClearKeepMemoryButNoMessage(t *testing.T) {
	l, err := messaging.NewSpatial2D[*[4]int](1, messaging.Capacity(3000))
	require.NoError(t, err)
	require.Zero(t, testing.AllocsPerRun(1, func() { // The first run is not counted, and a list without room would grow in the second.
		for range 1400 {
			l.Output(nil, 1, 1)
		}
	}))
	target := new([4]int)
	watched := weak.Make(target)
	l.Output(target, 0, 0)
	l.Finalize()
	l.Clear()
	runtime.GC()
	require.Nil(t, watched.Value())
	runtime.KeepAlive(l)
}

func TestSpatialStateReadsBack(t *testing.T) {
	spots, box := strewn(200, 12), messaging.Periodic(10, 10)
	var saved bytes.Buffer
	original, copied := plane(t, 1, spots, box), plane(t, 1, squareOf(2), box)
	require.NoError(t, original.SaveState(&saved))

	whole := saved.Bytes()
	for size := range len(whole) {
		require.Error(t, copied.LoadState(bytes.NewReader(whole[:size])))
	}
	spoilt := append(slices.Clone(whole[:len(whole)-4]), 0xff, 0xff, 0xff, 0xff)
	err := copied.LoadState(bytes.NewReader(spoilt))
	require.True(t, errors.Is(err, codec.ErrCorrupt) && errors.Is(err, messaging.ErrInvalidPosition), "%v", err)
	require.Len(t, nearby(copied, spot{}, 9), 4)

	require.NoError(t, copied.LoadState(&saved))
	for _, at := range spots {
		require.Equal(t, nearby(original, at, 1), nearby(copied, at, 1))
	}
	original.Clear()
	require.NoError(t, original.SaveState(&saved))
	require.NoError(t, copied.LoadState(&saved))
	require.NoError(t, copied.TryOutput(1, 2, 3))
	require.Equal(t, 1, copied.Len())
}

func TestBruteForcePhases(t *testing.T) {
	b := messaging.NewBruteForce[int](messaging.Capacity(2))
	b.Output(3)
	require.NoError(t, b.OutputAll([]int{1, 2}))
	_, err := b.TryReadAll()
	require.ErrorIs(t, err, messaging.ErrNotFinalized)
	require.ErrorIs(t, panicOf(func() { b.ReadAll() }), messaging.ErrNotFinalized)
	b.Finalize()
	b.Finalize()
	for _, err := range []error{b.TryOutput(4), b.OutputAll([]int{4}), panicOf(func() { b.Output(4) })} {
		require.ErrorIs(t, err, messaging.ErrAlreadyFinalized)
	}
	var saved bytes.Buffer
	var copied messaging.BruteForce[int]
	require.NoError(t, b.SaveState(&saved))
	require.NoError(t, copied.LoadState(&saved))
	require.Equal(t, []int{3, 1, 2}, copied.ReadAll())

	b.Clear()
	b.Finalize()
	require.Empty(t, b.ReadAll())
	require.ErrorIs(t, panicOf(func() { messaging.NewBruteForce[int](-1) }), messaging.ErrInvalidCapacity)
}

func TestAListRefusesMoreThanItsLimit(t *testing.T) {
	var b messaging.BruteForce[struct{}]
	require.NoError(t, b.OutputAll(make([]struct{}, messaging.MaxMessages)))
	require.ErrorIs(t, b.TryOutput(struct{}{}), messaging.ErrTooManyMessages)
	require.ErrorIs(t, b.OutputAll(make([]struct{}, 1)), messaging.ErrTooManyMessages)
}

func TestMoreMemoryThanAnyMachineHasIsRefused(t *testing.T) {
	type vast = [1 << 15]byte
	_, err := messaging.NewSpatial2D[vast](1, messaging.Capacity(messaging.MaxMessages))
	require.ErrorIs(t, err, agents.ErrMemory)
	require.ErrorIs(t, panicOf(func() { messaging.NewBruteForce[vast](messaging.MaxMessages) }), agents.ErrMemory)
}
