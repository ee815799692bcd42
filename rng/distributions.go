//shoal:shared

package rng

import (
	"math"

	"github.com/shoal/shoal/kernels"
)

func uniform32(word uint32) float32 { return float32(float32(int32(word>>8)) * 0x1p-24) }

func uniform64(word uint64) float64 { return float64(float64(int64(word>>11)) * 0x1p-53) }

// inside maps two words to a uniform number in (0, 1), which has a logarithm and an inverse.
func inside(low, high uint32) float64 {
	return float64(float64(int32(high>>1))*0x1p-31) + float64((float64(int32(low>>11))+0.5)*0x1p-52)
}

// tail maps 31 bits to a probability in (0, 1], as finely near 0 as the bits allow.
func tail(word uint32) float32 {
	return float32((float32(int32(word&math.MaxInt32)) + 0.5) * 0x1p-31)
}

// exponential subtracts from 0, where negating would give −0.
func exponential(word uint32) float32 { return 0 - kernels.Log(tail(word)) }

// normal inverts the distribution function, to 10⁻⁶. That takes one word and no loop, so all lanes finish together. The
// top bit is the sign, and the rest give p, the chance of a result further from 0. As Giles (2010) found, the result over
// 1 − p is a smooth function of w = −ln(p·(2 − p)). The polynomials are minimax fits of it.
func normal(word uint32) float32 {
	p := tail(word)
	w := -kernels.Log(float32(p * (2 - p)))
	t := w - 2.5
	ratio := cubic(t, 0.00030736282, -5.8049945e-06, -4.5061192e-06, 4.4739969e-07)
	ratio = cubic(t, 2.1233132, 0.34880355, -0.0059061144, -0.0017742491+float32(t*ratio))
	if w >= 5 { // One draw in 300.
		t = kernels.Sqrt(w) - 3.5
		ratio = cubic(t, 0.0006971153, -0.00045378017, 3.4212833e-05, 6.3246276e-05)
		ratio = cubic(t, -0.0029511743, 0.0015080412, -0.00085370627, ratio)
		ratio = cubic(t, 4.717089, 1.4246373, 0.004639211, ratio)
	}
	return math.Float32frombits(math.Float32bits((1-p)*ratio) ^ word&(1<<31))
}

// cubic returns c0 + c1·t + c2·t² + c3·t³.
func cubic(t, c0, c1, c2, c3 float32) float32 {
	return c0 + float32(t*(c1+float32(t*(c2+float32(t*c3)))))
}
