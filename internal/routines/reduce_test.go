package routines_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/internal/flat"
	"github.com/shoal/shoal/internal/routines"
	"github.com/shoal/shoal/kerneltest"
)

// onEachISA runs f on the portable path, and then on each other.
func onEachISA(f func(isa kerneltest.Shown)) {
	for _, isa := range asm.Supported() {
		func() {
			defer asm.Use(isa)()
			f(func(int) string { return "isa: " + isa.String() })
		}()
	}
}

func checkReductions(c *kerneltest.Case, xs, ys []float32, centre float32) {
	x, y := kerneltest.Input(c, xs), kerneltest.Input(c, ys)
	inputs := func(int) string { return fmt.Sprintf("x: %v\ny: %v", xs, ys) }
	var twin []float32
	onEachISA(func(isa kerneltest.Shown) {
		s1, s2 := routines.Shortfalls(x, centre)
		got := []float32{routines.Sum(x), routines.Dot(x, y), s1, s2}
		if twin == nil {
			twin = got
		}
		kerneltest.Equal(c, twin, got, isa, inputs)
		if len(x) > 0 {
			lo, hi := routines.Extent(x)
			kerneltest.Equal(c, []float32{slices.Min(x), slices.Max(x)}, []float32{lo, hi}, isa, inputs)
		}
	})
}

// finite returns numbers whose sum depends on the order of adding, where one NaN would hide any mistake.
func finite(r *rand.Rand, n int, offset float64) []float32 {
	x := make([]float32, n)
	for i := range x {
		x[i] = float32(r.NormFloat64() + offset)
	}
	return x
}

func TestReductionsMatchTheirTwins(t *testing.T) {
	check := func(c *kerneltest.Case) {
		x, y := finite(c.Rand, c.N, float64(5*(c.Rand.IntN(3)-1))), finite(c.Rand, c.N, 0)
		checkReductions(c, x, y, 0.3)
		if c.N > 0 {
			x[c.Rand.IntN(c.N)] = kerneltest.Awkward[float32](c.Rand, 1)[0]
			checkReductions(c, x, kerneltest.Awkward[float32](c.Rand, c.N), 0)
		}
	}
	kerneltest.Sweep(t, check)
	for _, n := range []int{192, 255, 256, 1000, 2048} {
		kerneltest.Run(t, n, check)
	}
}

func TestReductionsSeeEveryElement(t *testing.T) {
	negZero := float32(math.Copysign(0, -1))
	for _, pair := range [][2]float32{
		{0, negZero}, {negZero, 0}, {negZero, negZero}, {1, float32(math.NaN())}, {-1, -float32(math.NaN())},
		{1, 0}, {0, 1}, {-1, negZero}, {negZero, -1}, {1, -1}, {-1, 1}, {1, 2}, {2, 1}, {-1, -2}, {-2, -1},
	} {
		kerneltest.Run(t, 107, func(c *kerneltest.Case) {
			for i := range c.N {
				x := slices.Repeat(pair[:1], c.N)
				x[i] = pair[1]
				checkReductions(c, x, x, 0)
			}
		})
	}
}

func FuzzReductions(f *testing.F) {
	f.Add(slices.Repeat([]byte("a column of floats."), 40), float32(1))
	f.Fuzz(func(t *testing.T, data []byte, centre float32) {
		v := flat.FromBytes[float32](data)
		kerneltest.Run(t, len(v)/2, func(c *kerneltest.Case) { checkReductions(c, v[:c.N], v[c.N:2*c.N], centre) })
	})
}

// checkCompaction gives dst room for all that is kept, less short.
func checkCompaction(c *kerneltest.Case, xs []float32, mask []bool, short int) {
	x, keep := kerneltest.Input(c, xs), kerneltest.Input(c, mask)
	var want []float32
	for i, v := range xs {
		if mask[i] {
			want = append(want, v)
		}
	}
	onEachISA(func(isa kerneltest.Shown) {
		dst, inPlace := kerneltest.Buffer[float32](c, max(len(want)-short, 0)), kerneltest.Copy(c, xs)
		shown := kerneltest.Show("keep", mask)
		kerneltest.Equal(c, []int{len(want)}, []int{routines.Count(keep)}, isa, shown)
		kerneltest.Equal(c, want[:len(dst)], dst[:routines.Compact(dst, x, keep)], isa, shown)
		kerneltest.Equal(c, want, inPlace[:routines.Compact(inPlace, inPlace, keep)], isa, shown)
	})
}

func TestCompactionMatchesALoop(t *testing.T) {
	check := func(c *kerneltest.Case) {
		mask, density := make([]bool, c.N), float64(c.Rand.IntN(9))/8
		for i := range mask {
			mask[i] = c.Rand.Float64() < density
		}
		checkCompaction(c, kerneltest.Awkward[float32](c.Rand, c.N), mask, c.Rand.IntN(2)*c.Rand.IntN(20))
	}
	kerneltest.Sweep(t, check)
	for n := 250; n < 1000; n += 31 {
		kerneltest.Run(t, n, check)
	}
}

func FuzzCompaction(f *testing.F) {
	f.Add(slices.Repeat([]byte("values, then a mask."), 80), uint8(0))
	f.Fuzz(func(t *testing.T, data []byte, short uint8) {
		kerneltest.Run(t, len(data)/5, func(c *kerneltest.Case) {
			checkCompaction(c, flat.FromBytes[float32](data[:4*c.N]), flat.FromBytes[bool](data[4*c.N:5*c.N]), int(short))
		})
	})
}

func TestShortSecondColumnPanics(t *testing.T) {
	x := make([]float32, 64)
	assert.Panics(t, func() { routines.Dot(x, x[:63]) })
	assert.Panics(t, func() { routines.Compact(x, x, make([]bool, 63, 64)) })
}
