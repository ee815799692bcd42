package kernels_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/kernels"
)

func TestFMARoundsOnce(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	signed := func(x float64, exponent int) float32 { return float32(math.Ldexp(x*float64(1-2*r.IntN(2)), exponent)) }
	var rows [][4]float32
	twice := 0
	for range 2000 {
		// The product is a hair less than half of c's last place, also where c is subnormal or the greatest float32.
		last, hair := max(r.IntN(284)-179, -149), float64(1+r.IntN(100))*0x1p-23
		a, b, c := signed(1+hair, last/2), signed(1-hair, last-last/2-1), signed(float64(1<<24-1-r.IntN(2)*r.IntN(1<<24)), last)
		exact := new(big.Float).SetPrec(600).SetFloat64(float64(a) * float64(b))
		want, _ := exact.Add(exact, big.NewFloat(float64(c))).Float32()
		require.True(t, same(want, kernels.FMA(a, b, c)), "FMA(%x, %x, %x) is not %x", a, b, c, want)
		if float32(math.FMA(float64(a), float64(b), float64(c))) != want {
			twice++
		}
		rows = append(rows, [4]float32{0, a, b, c})
	}
	assert.Greater(t, twice, 500, "too few cases tell one rounding from two")
	specials := []float32{0, negZero, 1, -1, inf, -inf, nan}
	for _, a := range specials {
		for _, b := range specials {
			for _, c := range specials {
				assert.True(t, same(a*b+c, kernels.FMA(a, b, c)), "FMA(%v, %v, %v)", a, b, c)
				rows = append(rows, [4]float32{0, a, b, c})
			}
		}
	}
	inEveryPlace(t, func(c [4]column) error { return kernels.FMAInto(c[0], c[1], c[2], c[3]) }, rows)
}
