package kernels_test

import (
	"encoding/binary"
	"hash/fnv"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/shoal/shoal/internal/flat"
	"github.com/shoal/shoal/kernels"
)

// ulps64 returns how far got is from want, in units of float64's spacing at want.
func ulps64(want *big.Float, got float64) float64 {
	if rounded, _ := want.Float64(); rounded == got && math.IsInf(got, 0) {
		return 0
	}
	if math.IsNaN(got) {
		return math.Inf(1)
	}
	off := sub(long(got), want)
	e, _ := off.SetMantExp(off, 53-max(want.MantExp(nil), -1021)).Float64()
	return math.Abs(e)
}

// corners64 is corners for float64.
func corners64() []float64 {
	all := []float64{math.NaN()}
	for _, x := range []float64{
		0, 0x1p-1022, 0x1p-450, 0.5, 1, 2, 3, 20, 708, 709.782712893384, 745.1332191019412, 1 << 30, 1 << 52, 0x1p1022, math.MaxFloat64,
		0x1.6ac5b262ca1ffp849, // The nearest of all to a multiple of π/2.
	} {
		for _, y := range []float64{math.Nextafter(x, math.Inf(-1)), x, math.Nextafter(x, math.Inf(1))} {
			all = append(all, y, -y)
		}
	}
	return all
}

// function64 is a function of two arguments, or of one that ignores the second.
type function64 struct {
	name     string
	got, gos func(x, y float64) float64        // Ours, and package math's, which decides the special cases.
	want     func(x, y float64) *big.Float     // Nil where package math is exact.
	likely   func(r *rand.Rand) (x, y float64) // Arguments that arbitrary bits seldom give.
	ulps     float64
	unary    bool
}

func unary64(name string, got, gos func(float64) float64, want func(float64) *big.Float, likely func(*rand.Rand) float64, ulps float64) function64 {
	return function64{
		name, func(x, _ float64) float64 { return got(x) }, func(x, _ float64) float64 { return gos(x) },
		func(x, _ float64) *big.Float { return want(x) }, func(r *rand.Rand) (x, y float64) { return likely(r), 1 }, ulps, true,
	}
}

// upTo draws numbers of either sign, and of sizes from limit down to about a thousandth of it.
func upTo(limit float64) func(*rand.Rand) float64 {
	return func(r *rand.Rand) float64 { return math.Ldexp(limit*(2*r.Float64()-1), -r.IntN(2)*r.IntN(11)) }
}

func functions64() []function64 {
	angle := func(r *rand.Rand) float64 {
		if r.IntN(4) == 0 {
			return float64(r.Uint64()>>(30+r.IntN(34))) * (math.Pi / 2)
		}
		return upTo(10)(r)
	}
	nearOne := func(r *rand.Rand) float64 { return math.Exp(math.Ldexp(upTo(2)(r), -r.IntN(2)*r.IntN(50))) }
	point := func(r *rand.Rand) (x, y float64) { return r.NormFloat64(), r.NormFloat64() }
	sin, cos := func(x float64) *big.Float { return longSin(x, 0) }, func(x float64) *big.Float { return longSin(x, 1) }
	return []function64{
		unary64("Exp", kernels.Exp64, math.Exp, func(x float64) *big.Float { return longExp(long(x)) }, upTo(750), 1),
		unary64("Log", kernels.Log64, math.Log, longLog, nearOne, 1),
		unary64("Tanh", kernels.Tanh64, math.Tanh, longTanh, upTo(4), 3),
		unary64("Sin", kernels.Sin64, math.Sin, sin, angle, 1),
		unary64("Cos", kernels.Cos64, math.Cos, cos, angle, 1),
		unary64("Tan", kernels.Tan64, math.Tan, func(x float64) *big.Float { return quo(sin(x), cos(x)) }, angle, 3),
		unary64("Asin", kernels.Asin64, math.Asin, func(x float64) *big.Float { return longAtan2(long(x), longOtherLeg(x)) }, upTo(1), 3),
		unary64("Acos", kernels.Acos64, math.Acos, func(x float64) *big.Float { return longAtan2(longOtherLeg(x), long(x)) }, upTo(1), 3),
		unary64("Atan", kernels.Atan64, math.Atan, func(x float64) *big.Float { return longAtan2(long(x), long(1)) }, upTo(3), 2),
		unary64("Round", kernels.Round64, math.Round, func(x float64) *big.Float { return long(math.Round(x)) }, upTo(1<<53), 0),
		{"Atan2", kernels.Atan2F64, math.Atan2, func(y, x float64) *big.Float { return longAtan2(long(y), long(x)) }, point, 2, false},
		{"Hypot", kernels.Hypot64, math.Hypot, func(x, y float64) *big.Float { return longHypot(long(x), long(y)) }, point, 1.25, false},
		{"Pow", kernels.Pow64, math.Pow, longPow, func(r *rand.Rand) (x, y float64) {
			x = nearOne(r)
			if y = upTo(750)(r) / math.Log(x); r.IntN(4) == 0 {
				return -x, math.Round(y)
			}
			return x, y
		}, 1.5, false},
		{"Mod", kernels.Mod64, math.Mod, nil, func(r *rand.Rand) (x, y float64) {
			y = r.NormFloat64()
			return y * float64(r.Uint64()>>r.IntN(64)), y
		}, 0, false},
		{"FMA", func(x, y float64) float64 { return kernels.FMA64(x, y, -1) }, func(x, y float64) float64 { return math.FMA(x, y, -1) }, nil, point, 0, false},
		{"Min", kernels.Min64, math.Min, nil, point, 0, false},
		{"Max", kernels.Max64, math.Max, nil, point, 0, false},
	}
}

// errorAt is 0 or +Inf for a special case.
func (f function64) errorAt(x, y float64) float64 {
	got, gos := f.got(x, y), f.gos(x, y)
	special := func(x float64) bool { return x == 0 || math.IsInf(x, 0) || math.IsNaN(x) }
	switch {
	case f.want != nil && !special(x) && !special(y) && !math.IsNaN(gos):
		return ulps64(f.want(x, y), got)
	case flat.Same(gos, got):
		return 0
	}
	return math.Inf(1)
}

func TestFloat64Bounds(t *testing.T) {
	for _, f := range functions64() {
		t.Run(f.name, func(t *testing.T) {
			var worst, atX, atY float64
			try := func(x, y float64) {
				if f.unary {
					y = 1
				}
				if e := f.errorAt(x, y); e > worst {
					worst, atX, atY = e, x, y
				}
			}
			for _, x := range corners64() {
				for _, y := range corners64() {
					if try(x, y); f.unary {
						break
					}
				}
			}
			r := rand.New(rand.NewPCG(1, 2))
			for range 1 << 24 / *stride {
				try(math.Float64frombits(r.Uint64()), math.Float64frombits(r.Uint64()))
				for range 3 {
					try(f.likely(r))
				}
			}
			t.Logf("%.3f ulp at %v, %v", worst, atX, atY)
			assert.LessOrEqual(t, worst, f.ulps)
		})
	}
}

func TestWholePowersAreExact(t *testing.T) {
	for x := -40.0; x <= 40; x++ {
		for y, want := 1.0, x; math.Abs(want) < 1<<53 && y < 60; y, want = y+1, want*x {
			assert.True(t, flat.Same(want, kernels.Pow64(x, y)), "%v to the %v", x, y)
		}
	}
}

// A product that Go may fuse into a sum would change this digest on arm64, or with GOAMD64=v3.
func TestPlainGoGivesTheSameBitsEverywhere(t *testing.T) {
	r, digest := rand.New(rand.NewPCG(1, 2)), fnv.New64a()
	see := func(x float64) {
		if math.IsNaN(x) {
			x = math.NaN()
		}
		_, _ = digest.Write(binary.LittleEndian.AppendUint64(nil, math.Float64bits(x)))
	}
	draw := func() float64 { return math.Ldexp(float64(r.Int64()-1<<62), r.IntN(8)*r.IntN(8)*r.IntN(4)-63) }
	functions := functions64()
	for range 5000 {
		x, y := draw(), draw()
		for _, f := range functions {
			see(f.got(x, y))
		}
		a, b := float32(x), float32(y)
		for _, result := range []float32{
			kernels.PreciseExp(a), kernels.PreciseTanh(a), kernels.PreciseSin(a), kernels.PreciseCos(a), kernels.PreciseAtan2(a, b),
			kernels.Tan(a), kernels.Asin(a), kernels.Acos(a), kernels.Atan(a), kernels.Hypot(a, b), kernels.Mod(a, b),
		} {
			see(float64(result))
		}
	}
	assert.Equal(t, uint64(0x499d6f598bbbdfc1), digest.Sum64())
}
