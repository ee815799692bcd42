package kernels_test

import (
	"flag"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/internal/flat"
	"github.com/shoal/shoal/internal/testmode"
	"github.com/shoal/shoal/kernels"
)

// The references are package math's float64 functions, whose own error is below 10⁻⁶ ulp of a float32.

var stride = flag.Uint64("stride", testmode.Size[uint64](99_991, 9973), "test every nth float32; 1 tests them all")

// ulps returns how far got is from want, in units of float32's spacing at want. Where want is a NaN or a zero, or rounds to
// an infinity, only the same will do.
func ulps(want float64, got float32) float64 {
	rounded := float32(want)
	if math.IsNaN(want) || want == 0 || math.IsInf(float64(rounded), 0) {
		if math.Float32bits(rounded) == math.Float32bits(got) || math.IsNaN(want) && math.IsNaN(float64(got)) {
			return 0
		}
		return math.Inf(1)
	}
	if math.IsNaN(float64(got)) || math.Signbit(want) != math.Signbit(float64(got)) {
		return math.Inf(1)
	}
	exponent := max(math.Float64bits(want)>>52&0x7FF, 1023-126)
	return math.Abs(float64(got)-want) / math.Float64frombits((exponent-23)<<52)
}

// worst tracks the greatest error seen.
type worst struct {
	ulps float64
	args [2]float32
}

func (w *worst) see(want float64, got, a, b float32) {
	if e := ulps(want, got); e > w.ulps {
		*w = worst{e, [2]float32{a, b}}
	}
}

func (w *worst) within(t *testing.T, bound float64) {
	t.Helper()
	t.Logf("%.3f ulp at %v", w.ulps, w.args)
	assert.LessOrEqual(t, w.ulps, bound)
}

// corners are the values at which a function changes its behaviour or its path, with their neighbours and negations.
func corners() []float32 {
	var all []float32
	for _, x := range []float32{
		0, 0x1p-126, 0.5, math.Sqrt2 / 2, 1, 1.5, 2, 2.5, 3, 10, 88.72284, 87.33655, 103.97208, 512, 1 << 16,
		1 << 23, 1 << 24, 1 << 31, math.MaxFloat32, nan,
	} {
		for _, y := range []float32{math.Nextafter32(x, -inf), x, math.Nextafter32(x, inf)} {
			all = append(all, y, -y)
		}
	}
	return all
}

var (
	inf     = float32(math.Inf(1))
	nan     = float32(math.NaN())
	negZero = float32(math.Copysign(0, -1))
)

// sinPi takes whole turns off first, so that it is as exact as math.Sin. It gives 0 at every integer.
func sinPi(x float64) float64 {
	if x == math.Trunc(x) {
		return x - x
	}
	return math.Sin(math.Pi * math.Remainder(x, 2))
}

func TestUnaryBounds(t *testing.T) {
	hard := corners()
	for n := range 42_000 {
		hard = append(hard, float32(float64(n)*math.Pi/2))
	}
	hard = append(hard, 0x1.f37c8ap95, 0x1.47d0fep34) // The nearest of all to a multiple of π/2.
	for _, f := range []struct {
		name      string
		got       func(float32) float32
		want      func(float64) float64
		ulps, top float64
	}{
		{"Sqrt", kernels.Sqrt, math.Sqrt, 0.5, math.Inf(1)},
		{"Abs", kernels.Abs, math.Abs, 0, math.Inf(1)},
		{"Floor", kernels.Floor, math.Floor, 0, math.Inf(1)},
		{"Round", kernels.Round, math.Round, 0, math.Inf(1)},
		{"Sin", kernels.Sin, math.Sin, 2.5, 1},
		{"Cos", kernels.Cos, math.Cos, 2.5, 1},
		{"SinPi", func(x float32) float32 { return kernels.SinPi(x) + 0 }, sinPi, 3.5, 1},
		{"CosPi", kernels.CosPi, func(x float64) float64 { return sinPi(math.Mod(x, 2) + 0.5) }, 3.5, 1},
		{"Exp", kernels.Exp, math.Exp, 1.1, math.Inf(1)},
		{"Log", kernels.Log, math.Log, 1, math.Inf(1)},
		{"Tanh", kernels.Tanh, math.Tanh, 3, 1},
		{"PreciseExp", kernels.PreciseExp, math.Exp, 1, math.Inf(1)},
		{"PreciseTanh", kernels.PreciseTanh, math.Tanh, 1, 1},
		{"PreciseSin", kernels.PreciseSin, math.Sin, 1, 1},
		{"PreciseCos", kernels.PreciseCos, math.Cos, 1, 1},
		{"Tan", kernels.Tan, math.Tan, 1, math.Inf(1)},
		{"Asin", kernels.Asin, math.Asin, 1, float64(float32(math.Pi / 2))},
		{"Acos", kernels.Acos, math.Acos, 1, float64(float32(math.Pi))},
		{"Atan", kernels.Atan, math.Atan, 1, float64(float32(math.Pi / 2))},
	} {
		t.Run(f.name, func(t *testing.T) {
			var w worst
			try := func(x float32) {
				got := f.got(x)
				w.see(f.want(float64(x)), got, x, 0)
				if math.Abs(float64(got)) > f.top {
					require.Failf(t, "out of range", "%s(%v) = %v", f.name, x, got)
				}
			}
			for _, x := range hard {
				try(x)
			}
			for b := uint64(0); b < 1<<32; b += *stride {
				try(math.Float32frombits(uint32(b)))
			}
			w.within(t, f.ulps)
		})
	}
}

// eachPair tries all pairs of corners, then random pairs: arbitrary bits, and what likely gives.
func eachPair(likely func(r *rand.Rand) (a, b float32), try func(a, b float32)) {
	for _, a := range corners() {
		for _, b := range corners() {
			try(a, b)
		}
	}
	r := rand.New(rand.NewPCG(1, 2))
	for range 1 << 30 / *stride {
		try(math.Float32frombits(r.Uint32()), math.Float32frombits(r.Uint32()))
		try(likely(r))
	}
}

func TestBinaryBounds(t *testing.T) {
	for _, f := range []struct {
		name string
		got  func(a, b float32) float32
		want func(a, b float64) float64
		ulps float64
	}{
		{"Atan2", kernels.Atan2, math.Atan2, 2.5},
		{"PreciseAtan2", kernels.PreciseAtan2, math.Atan2, 1},
		{"Hypot", kernels.Hypot, math.Hypot, 0.51},
		{"Mod", kernels.Mod, math.Mod, 0},
	} {
		t.Run(f.name, func(t *testing.T) {
			var w worst
			eachPair(func(r *rand.Rand) (a, b float32) {
				if a, b = float32(r.NormFloat64()), float32(r.NormFloat64()); r.IntN(4) == 0 {
					a = b * float32(r.Uint32()>>r.IntN(32)) // A quotient that is all but whole.
				}
				return a, b
			}, func(a, b float32) {
				w.see(f.want(float64(a), float64(b)), f.got(a, b), a, b)
			})
			w.within(t, f.ulps)
		})
	}
}

func TestPowBound(t *testing.T) {
	var w worst
	eachPair(func(r *rand.Rand) (x, y float32) {
		// Any result in range, from bases at every distance from 1.
		log := (r.Float64() - 0.5) * math.Exp2(8-30*r.Float64())
		x, y = float32(math.Exp2(log)), float32((280*r.Float64()-151)/log)
		if r.IntN(4) == 0 {
			return -x, kernels.Round(y)
		}
		return x, y
	}, func(x, y float32) {
		w.see(math.Pow(float64(x), float64(y)), kernels.Pow(x, y), x, y)
	})
	w.within(t, 0.6)
}

func TestWrapIsTheExactRemainder(t *testing.T) {
	eachPair(func(r *rand.Rand) (x, w float32) {
		w = 1000 * r.Float32()
		return w * (float32(r.IntN(9)-4) + float32(r.NormFloat64()*math.Exp2(-30*r.Float64()))), w
	}, func(x, w float32) {
		want := float32(math.Mod(float64(x), float64(w)))
		if want < 0 {
			want += w
		}
		switch {
		case w <= 0 || w == inf && x < 0:
			want = nan
		case want == w || want == 0 && x != 0:
			want = 0
		}
		if got := kernels.Wrap(x, w); ulps(float64(want), got) != 0 {
			require.Failf(t, "wrong remainder", "Wrap(%v, %v) = %v, not %v", x, w, got, want)
		}
	})
}

func TestExactCases(t *testing.T) {
	for name, c := range map[string]struct{ got, want float32 }{
		"sine of a right angle": {kernels.Sin(math.Pi / 2), 1},
		"cosine of 0":           {kernels.Cos(0), 1},
		"cosine of π":           {kernels.Cos(math.Pi), -1},
		"half a half turn":      {kernels.SinPi(0.5), 1},
		"a far half turn":       {kernels.SinPi(1<<22 + 1.5), -1},
		"an odd half turn":      {kernels.CosPi(1<<23 + 1), -1},
		"exp 0":                 {kernels.Exp(0), 1},
		"tanh Inf":              {kernels.Tanh(inf), 1},
		"a square":              {kernels.Pow(-3, 2), 9},
		"a cube":                {kernels.Pow(-7, 3), -343},
		"a root":                {kernels.Pow(81, 0.25), 3},
		"wrap just below 0":     {kernels.Wrap(-1e-9, 400), 0},
		"wrap from afar":        {kernels.Wrap(1e10, 7), 4},
		"min of zeros":          {kernels.Min(0, negZero), negZero},
		"max of zeros":          {kernels.Max(negZero, 0), 0},
		"min with NaN":          {kernels.Min(1, nan), nan},
		"max with NaN":          {kernels.Max(nan, 1), nan},
		"clamp below":           {kernels.Clamp(-inf, 1, 2), 1},
		"clamp above":           {kernels.Clamp(3, 1, 2), 2},
		"clamp NaN":             {kernels.Clamp(nan, 1, 2), nan},
		"clamp to a NaN bound":  {kernels.Clamp(0, nan, 2), 0},
		"clamp to nothing":      {kernels.Clamp(0, 2, 1), 1},
		"lerp":                  {kernels.Lerp(2, 6, 0.25), 3},
	} {
		assert.True(t, flat.Same(c.want, c.got), "%s: wanted %v, got %v", name, c.want, c.got)
	}
}
