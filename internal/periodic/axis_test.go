package periodic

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
		a := Over(size*float32(r.IntN(81)-40)/float32(1+r.IntN(2)), size)
		v := float32(math.Ldexp(r.Float64()-0.5, -r.IntN(100))) * size
		image, edge := exact(v), exact(a.Lo).Add(exact(a.Lo), exact(size))
		for image.Cmp(exact(a.Lo)) < 0 {
			image.Add(image, exact(size))
		}
		for image.Cmp(edge) >= 0 {
			image.Sub(image, exact(size))
		}
		want, _ := image.Float32()
		if exact(want).Cmp(edge) >= 0 {
			want = a.Lo
		}
		if got := a.Wrap(v); got != want {
			require.Failf(t, "wrong image", "%x in the box from %x of size %x: got %x, want %x", v, a.Lo, size, got, want)
		}
	}
}

func TestTheVectorOffsetIsTheShorterWay(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 20_000 {
		size := float32(math.Ldexp(float64(1+r.IntN(1<<r.IntN(25))), r.IntN(40)-44))
		a := Over(size*float32(r.IntN(9)-4)/2, size)
		from := a.Wrap(size * float32(r.IntN(64)) / float32(1+r.IntN(64)))
		to := a.Wrap(from + size*[...]float32{0.5, -0.5, r.Float32()}[r.IntN(3)])
		to = a.Wrap([...]float32{to, math.Nextafter32(to, a.Lo), math.Nextafter32(to, a.End)}[r.IntN(3)])
		if got, want := a.Offset(from, to, true), Shorter(to-from, size/2, size); got != want {
			require.Failf(t, "wrong offset", "from %x to %x in %+v: got %x, want %x", from, to, a, got, want)
		}
	}
	open := Open()
	require.Equal(t, float32(-3e38), open.Offset(2e38, -1e38, true))
}
