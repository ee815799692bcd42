package prelude

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/internal/flat"
)

// words returns numbers of every length, each power of two and its neighbours, and those that lie half-way between two
// floats or a last bit away: where rounding twice shows.
func words() (all []uint64) {
	r := rand.New(rand.NewPCG(1, 2))
	for shift := range 64 {
		for _, x := range []uint64{1 << shift, r.Uint64() >> shift, (1<<63 | 1<<39) >> shift, (1<<63 | 3<<39) >> shift, (1<<63 | 1<<10) >> shift} {
			all = append(all, x-1, x, x+1, -x)
		}
	}
	return all
}

func floats() []float64 {
	all := []float64{math.Copysign(0, -1), math.NaN(), -math.NaN(), math.Inf(1), math.Inf(-1), math.MaxFloat64, math.SmallestNonzeroFloat64}
	for _, w := range words() {
		all = append(all, float64(w), float64(int64(w))/4, math.Nextafter(float64(int64(w)), 0))
	}
	return all
}

func same[X, Y any](t *testing.T, name string, x X, want, got Y) {
	if !flat.Same(want, got) {
		t.Fatalf("%s(%v) = %v, but Go gives %v", name, x, got, want)
	}
}

func TestIntegersToFloats(t *testing.T) {
	for _, x := range words() {
		same(t, "FromUint32", uint32(x), float32(uint32(x)), FromUint32(uint32(x)))
		same(t, "FromUint64", x, float32(x), FromUint64(x))
		same(t, "FromInt64", int64(x), float32(int64(x)), FromInt64(int64(x)))
		same(t, "WideFromUint32", uint32(x), float64(uint32(x)), WideFromUint32(uint32(x)))
		same(t, "WideFromUint64", x, float64(x), WideFromUint64(x))
		same(t, "WideFromInt64", int64(x), float64(int64(x)), WideFromInt64(int64(x)))
	}
}

// needAMD64 skips a test of functions that count on amd64's conversion of a float that no int32 holds, as the IR has it.
func needAMD64(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("conversions out of range differ here")
	}
}

func TestFloatsToIntegers(t *testing.T) {
	needAMD64(t)
	for _, x := range floats() {
		same(t, "ToInt64", float32(x), int64(float32(x)), ToInt64(float32(x)))
		same(t, "WideToInt64", x, int64(x), WideToInt64(x))
		same(t, "WideToUint64", x, uint64(x), WideToUint64(x))
	}
}

func TestDivisionAndProducts(t *testing.T) {
	needAMD64(t)
	all := words()
	for _, x := range all {
		for _, y := range all {
			hi, lo := Mul64(x, y)
			wantHi, wantLo := bits.Mul64(x, y)
			ok := hi == wantHi && lo == wantLo && RotateLeft32(uint32(x), int(y)) == bits.RotateLeft32(uint32(x), int(y))
			if y != 0 {
				ok = ok && DivUint64(x, y) == x/y && DivInt64(int64(x), int64(y)) == int64(x)/int64(y)
			}
			if uint32(y) != 0 {
				ok = ok && DivUint32(uint32(x), uint32(y)) == uint32(x)/uint32(y) && DivInt32(int32(x), int32(y)) == int32(x)/int32(y)
			}
			if !ok {
				require.Failf(t, "a quotient, product or rotation differs from Go's", "x = %#x, y = %#x", x, y)
			}
		}
	}
}

func TestFloatOperations(t *testing.T) {
	all := floats()[:150]
	for _, x := range all {
		same(t, "IsNaN", x, math.IsNaN(x), IsNaN(x))
		same(t, "Signbit", x, math.Signbit(x), Signbit(x))
		for sign := -1; sign <= 1; sign++ {
			same(t, "IsInf", x, math.IsInf(x, sign), IsInf(x, sign))
			same(t, "Inf", sign, math.Inf(sign), Inf(sign))
		}
		for _, y := range all {
			pair := [2]float64{x, y}
			same(t, "WideMin", pair, min(x, y), WideMin(x, y))
			same(t, "WideMax", pair, max(x, y), WideMax(x, y))
			same(t, "NarrowMin", pair, float32(math.Min(float64(float32(x)), float64(float32(y)))), NarrowMin(float32(x), float32(y)))
			same(t, "NarrowMax", pair, float32(math.Max(float64(float32(x)), float64(float32(y)))), NarrowMax(float32(x), float32(y)))
			same(t, "Copysign", pair, math.Float64bits(math.Copysign(x, y)), math.Float64bits(Copysign(x, y)))
		}
	}
	require.Equal(t, math.Float64bits(math.NaN()), math.Float64bits(NaN()))
}
