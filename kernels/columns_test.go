package kernels_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/internal/testmode"
	"github.com/shoal/shoal/kernels"
	"github.com/shoal/shoal/kerneltest"
)

// The generated tests hold each operation against its own source, between guard pages. These hold it against what its
// documentation says.

type column = []float32

// operands are awkward values, then every pair of corners.
func operands(n int) (a, b column) {
	r := rand.New(rand.NewPCG(1, 2))
	a, b = kerneltest.Awkward[float32](r, n), kerneltest.Awkward[float32](r, n)
	for _, x := range corners() {
		a, b = append(a, slices.Repeat(column{x}, len(corners()))...), append(b, corners()...)
	}
	return a, b
}

// elementwise pairs an operation with what it should give for each element.
type elementwise[T any] struct {
	run  func(dst []T, a, b column) error
	want func(a, b float32) T
}

func (op elementwise[T]) check(t *testing.T, a, b column) []T {
	want, got := make([]T, len(a)), make([]T, len(a))
	for i := range want {
		want[i] = op.want(a[i], b[i])
	}
	require.NoError(t, op.run(got, a, b))
	kerneltest.Equal(t, want, got, kerneltest.Show("a", a...), kerneltest.Show("b", b...))
	require.NoError(t, op.run(nil, nil, nil))
	return want
}

func unary(run func(dst, x column) error, want func(float32) float32) elementwise[float32] {
	return elementwise[float32]{func(dst, a, _ column) error { return run(dst, a) }, func(a, _ float32) float32 { return want(a) }}
}

func withScalar[T any](run func(dst []T, x column, s float32) error, want func(x, s float32) T) elementwise[T] {
	const s = 2.5
	return elementwise[T]{func(dst []T, a, _ column) error { return run(dst, a, s) }, func(a, _ float32) T { return want(a, s) }}
}

func TestElementwise(t *testing.T) {
	a, b := operands(testmode.Size(1001, 70_001)) // Enough to be split between calls to assembly.
	for name, op := range map[string]elementwise[float32]{
		"Add":    {kernels.Add, func(a, b float32) float32 { return a + b }},
		"Sub":    {kernels.Sub, func(a, b float32) float32 { return a - b }},
		"Mul":    {kernels.Mul, func(a, b float32) float32 { return a * b }},
		"Div":    {kernels.Div, func(a, b float32) float32 { return a / b }},
		"Min":    {kernels.MinInto, kernels.Min},
		"Max":    {kernels.MaxInto, kernels.Max},
		"Atan2":  {kernels.Atan2Into, kernels.Atan2},
		"Pow":    {kernels.PowInto, kernels.Pow},
		"Sqrt":   unary(kernels.SqrtInto, kernels.Sqrt),
		"Abs":    unary(kernels.AbsInto, kernels.Abs),
		"Floor":  unary(kernels.FloorInto, kernels.Floor),
		"Round":  unary(kernels.RoundInto, kernels.Round),
		"Sin":    unary(kernels.SinInto, kernels.Sin),
		"Cos":    unary(kernels.CosInto, kernels.Cos),
		"SinPi":  unary(kernels.SinPiInto, kernels.SinPi),
		"CosPi":  unary(kernels.CosPiInto, kernels.CosPi),
		"Exp":    unary(kernels.ExpInto, kernels.Exp),
		"Log":    unary(kernels.LogInto, kernels.Log),
		"Tanh":   unary(kernels.TanhInto, kernels.Tanh),
		"Offset": withScalar(kernels.Offset, func(x, s float32) float32 { return x + s }),
		"Scale":  withScalar(kernels.Scale, func(x, s float32) float32 { return x * s }),
		"Wrap":   withScalar(kernels.WrapInto, kernels.Wrap),
		"Fill":   {func(dst, _, _ column) error { return kernels.Fill(dst, 7) }, func(_, _ float32) float32 { return 7 }},
		"Clamp": {
			func(dst, a, _ column) error { return kernels.ClampInto(dst, a, -1, 3) },
			func(a, _ float32) float32 { return kernels.Clamp(a, -1, 3) },
		},
		"Lerp": {
			func(dst, a, b column) error { return kernels.LerpInto(dst, a, b, 0.3) },
			func(a, b float32) float32 { return a + float32(0.3*(b-a)) },
		},
		"Axpy": {
			func(dst, a, b column) error { copy(dst, a); return kernels.Axpy(dst, 0.3, b) },
			func(a, b float32) float32 { return a + float32(0.3*b) },
		},
	} {
		t.Run(name, func(t *testing.T) {
			eachISA(t, func(t *testing.T) {
				want, inPlace := op.check(t, a, b), slices.Clone(a)
				require.NoError(t, op.run(inPlace, inPlace, b))
				kerneltest.Equal(t, want, inPlace)
			})
		})
	}
}

func TestComparisons(t *testing.T) {
	a, b := operands(1001)
	for name, op := range map[string]elementwise[bool]{
		"Less":      {kernels.Less, func(a, b float32) bool { return a < b }},
		"LessEqual": {kernels.LessEqual, func(a, b float32) bool { return a <= b }},
		"Equal":     {kernels.Equal, func(a, b float32) bool { return a == b }},
		"Below":     withScalar(kernels.Below, func(x, s float32) bool { return x < s }),
		"Above":     withScalar(kernels.Above, func(x, s float32) bool { return x > s }),
		"Within": {
			func(dst []bool, a, _ column) error { return kernels.Within(dst, a, -1, 3) },
			func(a, _ float32) bool { return a >= -1 && a <= 3 },
		},
	} {
		t.Run(name, func(t *testing.T) { eachISA(t, func(t *testing.T) { op.check(t, a, b) }) })
	}
}

func TestSelect(t *testing.T) {
	eachISA(t, func(t *testing.T) {
		x := column{1, 2, 3, 4}
		require.NoError(t, kernels.Select(x, []bool{false, true, false, true}, column{5, 6, 7, 8}, x))
		assert.Equal(t, column{1, 6, 3, 8}, x)
	})
}

func TestIntegrate(t *testing.T) {
	eachISA(t, func(t *testing.T) {
		x, y, z := column{1}, column{2}, column{3}
		require.NoError(t, kernels.Integrate2D(x, y, column{10}, column{20}, 0.5))
		require.NoError(t, kernels.Integrate3D(x, y, z, column{100}, column{200}, column{300}, -1))
		assert.Equal(t, column{-94, -188, -297}, slices.Concat(x, y, z))
	})
}

// Each scale is tried on its own, from where the squares vanish to where they overflow.
func TestVectorsAtEveryScale(t *testing.T) {
	eachISA(t, func(t *testing.T) {
		for exponent := -147; exponent <= 123; exponent++ {
			unit := float32(math.Ldexp(1, exponent))
			in2D := func() (x, y column) { return column{3 * unit}, column{-4 * unit} }
			in3D := func() (x, y, z column) { return column{2 * unit}, column{-3 * unit}, column{6 * unit} }
			length := make(column, 2)

			x, y := in2D()
			require.NoError(t, kernels.Length2D(length[:1], x, y))
			require.NoError(t, kernels.LimitSpeed2D(x, y, 5*unit))
			require.Equal(t, column{3 * unit, -4 * unit}, slices.Concat(x, y))
			require.NoError(t, kernels.Normalize2D(x, y))
			require.InEpsilonSlice(t, column{0.6, -0.8}, slices.Concat(x, y), 2e-7)

			x, y, z := in3D()
			require.NoError(t, kernels.Length3D(length[1:], x, y, z))
			require.NoError(t, kernels.Normalize3D(x, y, z))
			require.InEpsilonSlice(t, column{2. / 7, -3. / 7, 6. / 7}, slices.Concat(x, y, z), 2e-7)
			require.Equal(t, column{5 * unit, 7 * unit}, length)

			x, y = in2D()
			require.NoError(t, kernels.LimitSpeed2D(x, y, 1.25*unit))
			require.InEpsilonSlice(t, column{0.75 * unit, -unit}, slices.Concat(x, y), 3e-7)
			x, y, z = in3D()
			require.NoError(t, kernels.LimitSpeed3D(x, y, z, 3.5*unit))
			require.InEpsilonSlice(t, column{unit, -1.5 * unit, 3 * unit}, slices.Concat(x, y, z), 3e-7)
		}
	})
}

func TestDegenerateVectors(t *testing.T) {
	eachISA(t, func(t *testing.T) {
		x, y, length := column{0, inf, nan}, column{0, 1, 1}, make(column, 3)
		require.NoError(t, kernels.Length2D(length, x, y))
		kerneltest.Equal(t, column{0, inf, nan}, length)
		require.NoError(t, kernels.Normalize2D(x, y))
		kerneltest.Equal(t, column{0, nan, nan, 0, 0, nan}, slices.Concat(x, y))

		x, y = column{0, 3, 0x3p60}, column{0, 4, 0x4p60}
		require.NoError(t, kernels.LimitSpeed2D(x, y, nan))
		assert.Equal(t, column{0, 3, 0x3p60}, x)
		require.NoError(t, kernels.LimitSpeed2D(x, y, 5*0x1p-100))
		assert.InEpsilonSlice(t, column{0x3p-100, 0x3p-100}, x[1:], 2e-7)
		require.NoError(t, kernels.LimitSpeed2D(x, y, -1))
		assert.Equal(t, make(column, 6), slices.Concat(x, y))
	})
}

func TestBadColumnsAreRefusedBeforeAnyWrite(t *testing.T) {
	eachISA(t, func(t *testing.T) {
		all := uniform(400, 1)
		before, a, b, c := slices.Clone(all), all[:100], all[100:200], all[200:300]
		require.ErrorIs(t, kernels.Add(a, b, c[1:]), kernels.ErrLength)
		require.ErrorIs(t, kernels.Add(nil, b, c), kernels.ErrLength)
		require.ErrorIs(t, kernels.Less(make([]bool, 99), a, b), kernels.ErrLength)
		require.ErrorIs(t, kernels.Add(a, all[1:101], c), kernels.ErrOverlap)
		require.ErrorIs(t, kernels.SinInto(b, all[1:101]), kernels.ErrOverlap)
		require.ErrorIs(t, kernels.Normalize2D(a, a), kernels.ErrOverlap)
		require.ErrorIs(t, kernels.Integrate2D(a, b, c, all[199:299], 1), kernels.ErrOverlap)
		assert.Equal(t, before, all)
		require.NoError(t, kernels.Sub(c, a, all[1:101]), "inputs may overlap each other")
		assert.Zero(t, testing.AllocsPerRun(3, func() {
			var x, y [40]float32
			_ = kernels.Axpy(x[:], 2, y[:])
		}))
	})
}
