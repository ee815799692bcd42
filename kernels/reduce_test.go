package kernels_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/internal/testmode"
	"github.com/shoal/shoal/kernels"
)

func eachISA(t *testing.T, f func(t *testing.T)) {
	for _, isa := range asm.Supported() {
		t.Run(isa.String(), func(t *testing.T) {
			defer asm.Use(isa)()
			f(t)
		})
	}
}

// uniform returns n numbers in [lo, lo+1].
func uniform(n int, lo float32) []float32 {
	r, x := rand.New(rand.NewPCG(uint64(n), 1)), make([]float32, n)
	for i := range x {
		x[i] = lo + r.Float32()
	}
	return x
}

func TestReductionsStayAccurate(t *testing.T) {
	long := testmode.Size(100_000, 10_000_000)
	for _, x := range [][]float32{
		uniform(3, 0), uniform(2048, -2), uniform(2049, 0), uniform(long, 0), uniform(70_000, 1e6),
		slices.Repeat([]float32{0.1}, long),
	} {
		var sum, squares, spread float64
		for _, v := range x {
			sum += float64(v)
			squares += float64(v) * float64(v)
		}
		mean := sum / float64(len(x))
		for _, v := range x {
			spread += (float64(v) - mean) * (float64(v) - mean) / float64(len(x))
		}
		lo, hi := slices.Min(x), slices.Max(x)
		eachISA(t, func(t *testing.T) {
			const tolerance = 1e-6
			dot, err := kernels.Dot(x, x)
			require.NoError(t, err)
			m, variance := kernels.MeanVariance(x)
			assert.InEpsilon(t, sum, kernels.Sum(x), tolerance)
			assert.InEpsilon(t, squares, dot, tolerance)
			assert.InEpsilon(t, mean, kernels.Mean(x), tolerance)
			assert.InEpsilon(t, mean, m, 1e-7)
			assert.InDelta(t, spread, variance, 4*tolerance*spread+1e-20)
			assert.Equal(t, lo, kernels.MinOf(x))
			assert.Equal(t, hi, kernels.MaxOf(x))
		})
	}
}

func TestReductionsOverflowOnlyIfTheirResultDoes(t *testing.T) {
	eachISA(t, func(t *testing.T) {
		for _, n := range []int{4, 64, 5000} {
			huge := slices.Repeat(column{0x1p127}, n)
			assert.Equal(t, inf, kernels.Sum(huge))
			assert.Equal(t, huge[0], kernels.Mean(huge))
			mean, variance := kernels.MeanVariance(huge)
			assert.Equal(t, column{0x1p127, 0}, column{mean, variance})

			signs := slices.Concat(slices.Repeat(column{1}, n/2), slices.Repeat(column{-1}, n/2))
			dot, err := kernels.Dot(huge, signs)
			require.NoError(t, err)
			assert.Zero(t, dot)
			require.NoError(t, kernels.Mul(huge, huge, signs))
			assert.Zero(t, kernels.Sum(huge))

			require.NoError(t, kernels.Scale(signs, signs, 0x1p63))
			mean, variance = kernels.MeanVariance(signs)
			assert.InDelta(t, 0, mean, 0x1p63*1e-7)
			assert.InEpsilon(t, 0x1p126, variance, 1e-6)
		}
	})
}

func TestReductionsOfNothing(t *testing.T) {
	eachISA(t, func(t *testing.T) {
		mean, variance := kernels.MeanVariance(nil)
		for _, v := range []float32{mean, variance, kernels.Mean(nil)} {
			assert.True(t, math.IsNaN(float64(v)))
		}
		assert.Zero(t, kernels.Sum(nil))
		assert.Zero(t, kernels.Count(nil))
		assert.Equal(t, inf, kernels.MinOf(nil))
		assert.Equal(t, -inf, kernels.MaxOf(nil))
	})
}

func TestNaNReachesEveryReduction(t *testing.T) {
	for _, at := range []int{0, 40_000, 69_999} {
		x := uniform(70_000, 0)
		x[at] = nan
		mean, variance := kernels.MeanVariance(x)
		for _, v := range []float32{mean, variance, kernels.Sum(x), kernels.MinOf(x), kernels.MaxOf(x)} {
			assert.True(t, math.IsNaN(float64(v)))
		}
	}
}

func TestCompact(t *testing.T) {
	eachISA(t, func(t *testing.T) {
		for _, n := range []int{0, 5, 100, 70_001} {
			for _, share := range []float32{0, 0.001, 0.5, 2} {
				x, keep := uniform(n, 0), make([]bool, n)
				for i, v := range x {
					keep[i] = v < share
				}
				want := slices.DeleteFunc(slices.Clone(x), func(v float32) bool { return v >= share })
				assert.Equal(t, len(want), kernels.Count(keep))
				for _, dst := range [][]float32{make([]float32, len(want)), slices.Repeat([]float32{-1}, n+20), x} {
					rest := slices.Clone(dst[len(want):])
					kept, err := kernels.Compact(dst, x, keep)
					require.NoError(t, err)
					assert.True(t, slices.Equal(want, dst[:kept]), "n %d, share %v", n, share)
					assert.True(t, slices.Equal(rest, dst[kept:]), "the rest of dst changed")
				}
			}
		}
	})
}

func TestReductionsRefuseBadColumns(t *testing.T) {
	x, keep := []float32{1, 2, 3, 4}, []bool{false, true, true, true}
	_, err := kernels.Dot(x, x[:3])
	require.EqualError(t, err, "Dot: columns differ in length: len(y) is 3, but len(x) is 4")
	_, err = kernels.Compact(x, x, keep[:3])
	require.ErrorIs(t, err, asm.ErrLength)
	_, err = kernels.Compact(x[:2], x, keep)
	require.ErrorIs(t, err, asm.ErrLength)
	_, err = kernels.Compact(x[1:], x, keep)
	require.ErrorIs(t, err, asm.ErrOverlap)
	assert.Equal(t, []float32{1, 2, 3, 4}, x)
}
