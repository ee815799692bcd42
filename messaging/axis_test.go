package messaging

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

// A box that starts at a whole number of periods puts the images of 0 at its edges, where tiny positions are hardest.
func TestWrappingRoundsOnce(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	exact := func(v float32) *big.Float { return big.NewFloat(float64(v)).SetPrec(400) }
	for range 20_000 {
		size := float32(math.Ldexp(float64(1+r.IntN(1<<24)), r.IntN(40)-44))
		a := wrappedAxis(size*float32(r.IntN(81)-40)/float32(1+r.IntN(2)), size)
		v := float32(math.Ldexp(r.Float64()-0.5, -r.IntN(100))) * size
		image, edge := exact(v), exact(a.lo).Add(exact(a.lo), exact(size))
		for image.Cmp(exact(a.lo)) < 0 {
			image.Add(image, exact(size))
		}
		for image.Cmp(edge) >= 0 {
			image.Sub(image, exact(size))
		}
		want, _ := image.Float32()
		if exact(want).Cmp(edge) >= 0 {
			want = a.lo
		}
		if got := a.wrap(v); got != want {
			require.Failf(t, "wrong image", "%x in the box from %x of size %x: got %x, want %x", v, a.lo, size, got, want)
		}
	}
}
