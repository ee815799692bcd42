package kernels_test

import (
	"errors"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/kernels"
	"github.com/shoal/shoal/kerneltest"
)

// The generated tests draw inputs near a function's constants, one argument at a time. These tests supply what that cannot
// find: each pair of corners, and the inputs at which a value computed on the way meets its limit.

// span is a round of the most unrolled loop, and then a tile of each width.
const span = 64 + 32 + 16 + 8

// inEveryPlace gives one row to each lane of each copy of a function's code, and requires the portable path's results.
// The function gets a column for each of the row's values, and may write to any of them.
func inEveryPlace(t *testing.T, run func(c [4]column) error, rows [][4]float32) {
	var columns [4]column
	for i := range columns {
		columns[i] = make(column, span)
	}
	for _, row := range rows {
		want := [4]column{{row[0]}, {row[1]}, {row[2]}, {row[3]}}
		restore := asm.Use(asm.Portable)
		err := run(want)
		restore()
		for _, isa := range asm.Supported()[1:] {
			for i, c := range columns {
				for k := range c {
					c[k] = row[i]
				}
			}
			restore := asm.Use(isa)
			err = errors.Join(err, run(columns))
			restore()
			for i, c := range columns {
				if slices.ContainsFunc(c, func(v float32) bool { return !same(v, want[i][0]) }) {
					kerneltest.Equal(t, slices.Repeat(want[i], span), c, kerneltest.Show("row", row), kerneltest.Show("isa", isa))
					return
				}
			}
		}
		if err != nil {
			require.NoError(t, err)
		}
	}
}

func same(a, b float32) bool {
	return math.Float32bits(a) == math.Float32bits(b) || math.IsNaN(float64(a)) && math.IsNaN(float64(b))
}

func TestPairsOfCornersInEveryPlace(t *testing.T) {
	var rows [][4]float32
	for _, a := range corners() {
		for _, b := range corners() {
			rows = append(rows, [4]float32{0, a, b})
		}
	}
	inEveryPlace(t, func(c [4]column) error { return kernels.Atan2Into(c[0], c[1], c[2]) }, rows)
	inEveryPlace(t, func(c [4]column) error { return kernels.WrapInto(c[0], c[1], c[2][0]) }, rows)
	inEveryPlace(t, func(c [4]column) error { return kernels.HypotInto(c[0], c[1], c[2]) }, rows)
	inEveryPlace(t, func(c [4]column) error { return kernels.ModInto(c[0], c[1], c[2]) }, rows)
	// The exponents at which a power leaves the normal numbers, and then float32.
	for _, x := range []float32{2, 1.99, 2.01, 0.5, -2} {
		for y := float32(120); y < 155; y += 0.25 {
			rows = append(rows, [4]float32{0, x, y}, [4]float32{0, x, -y})
		}
	}
	inEveryPlace(t, func(c [4]column) error { return kernels.PowInto(c[0], c[1], c[2]) }, rows)
}

// Far from zero, a sine looks up the bits of 1/2π by the exponent of its argument.
func TestEachExponentInEveryPlace(t *testing.T) {
	var rows [][4]float32
	for exponent := -149; exponent < 128; exponent++ {
		for _, fraction := range []float64{1, -1, 1.5, math.Sqrt2, -math.Pi / 2} {
			rows = append(rows, [4]float32{0, float32(math.Ldexp(fraction, exponent))})
		}
	}
	for _, into := range []func(dst, x column) error{
		kernels.SinInto, kernels.CosInto, kernels.TanInto, kernels.SinPiInto, kernels.CosPiInto, kernels.ExpInto, kernels.LogInto,
	} {
		inEveryPlace(t, func(c [4]column) error { return into(c[0], c[1]) }, rows)
	}
}

// Next to a multiple of π/2, a sine or a cosine is tiny, and so depends on the last bits of 1/2π that are looked up.
func TestNearMultiplesOfARightAngleInEveryPlace(t *testing.T) {
	const point = 224
	turnsPerRadian, _ := new(big.Int).SetString("28BE60DB9391054A7F09D5F47D4D377036D8A5664F10E4107F9458EA", 16)
	var rows [][4]float32
	for exponent := -12; exponent <= 104; exponent++ {
		for _, halvings := range []int{1, 2} { // Of a turn, to a straight angle or a right one.
			angles := new(big.Int).Lsh(turnsPerRadian, uint(exponent+halvings+12))
			for _, m := range nearlyWholeMultipliers(angles, new(big.Int).Lsh(big.NewInt(1), point+12)) {
				rows = append(rows, [4]float32{0, float32(math.Ldexp(float64(m), exponent))})
			}
		}
	}
	inEveryPlace(t, func(c [4]column) error { return kernels.SinInto(c[0], c[1]) }, rows)
	inEveryPlace(t, func(c [4]column) error { return kernels.CosInto(c[0], c[1]) }, rows)
	inEveryPlace(t, func(c [4]column) error { return kernels.TanInto(c[0], c[1]) }, rows)
}

// nearlyWholeMultipliers returns the three greatest denominators of 24 bits in the continued fraction of a/b.
func nearlyWholeMultipliers(a, b *big.Int) []int64 {
	found := []int64{0, 1}
	for a = new(big.Int).Mod(a, b); a.Sign() != 0; {
		term, rest := new(big.Int).QuoRem(b, a, new(big.Int))
		next := term.Int64()*found[len(found)-1] + found[len(found)-2]
		if term.BitLen() > 24 || next >= 1<<24 {
			break
		}
		found, a, b = append(found, next), rest, a
	}
	return found[max(len(found)-3, 0):]
}

// A vector takes the slow path by its squared length, and is slowed by its length.
func TestVectorsAtTheirLimitsInEveryPlace(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	rows := func(dims int) (rows [][4]float32) {
		for _, length := range []float64{0x1p-50, 1, 0x1p64} {
			draw := func() [4]float32 {
				v := [3]float64{r.NormFloat64(), r.NormFloat64(), r.NormFloat64() * float64(dims-2)}
				scale := length / math.Sqrt(v[0]*v[0]+v[1]*v[1]+v[2]*v[2])
				return [4]float32{float32(v[0] * scale), float32(v[1] * scale), float32(v[2] * scale), float32(length)}
			}
			for range 100 {
				rows = append(rows, draw())
			}
			for range 20_000 {
				if row := draw(); tiesByRounding(row) {
					rows = append(rows, row)
				}
			}
		}
		return rows
	}
	inEveryPlace(t, func(c [4]column) error { return kernels.Length2D(c[3], c[0], c[1]) }, rows(2))
	inEveryPlace(t, func(c [4]column) error { return kernels.Length3D(c[3], c[0], c[1], c[2]) }, rows(3))
	inEveryPlace(t, func(c [4]column) error { return kernels.Normalize2D(c[0], c[1]) }, rows(2))
	inEveryPlace(t, func(c [4]column) error { return kernels.Normalize3D(c[0], c[1], c[2]) }, rows(3))
	for _, share := range []float32{1, 0.75} {
		inEveryPlace(t, func(c [4]column) error { return kernels.LimitSpeed2D(c[0], c[1], share*c[3][0]) }, rows(2))
		inEveryPlace(t, func(c [4]column) error { return kernels.LimitSpeed3D(c[0], c[1], c[2], share*c[3][0]) }, rows(3))
	}
}

// tiesByRounding reports whether a vector's squared length is the limit's in float32, though in truth about as far from it
// as rounding allows. Only there do the two paths differ.
func tiesByRounding(row [4]float32) bool {
	var rounded float32
	var exact float64
	for _, v := range row[:3] {
		rounded, exact = rounded+float32(v*v), exact+float64(v)*float64(v)
	}
	limit := float64(row[3]) * float64(row[3])
	return float64(rounded) == limit && math.Abs(exact/limit-1) > 1.2*0x1p-24
}
