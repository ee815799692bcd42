//shoal:shared

package rng

import (
	"math"

	"github.com/shoal/shoal/kernels"
)

// LogNormal returns e to the power mu + sigma·[Stream.Normal]. It panics unless both are finite and sigma is not negative.
func (s *Stream) LogNormal(mu, sigma float64) float64 {
	if !(math.Abs(mu) <= math.MaxFloat64 && sigma >= 0 && sigma <= math.MaxFloat64) {
		panic("rng: mu and sigma of a log-normal draw must be finite, and sigma not negative")
	}
	return kernels.Exp64(float64(mu) + float64(sigma*float64(s.Normal())))
}

// Gamma draws from the gamma distribution of mean shape·scale and variance shape·scale². A result too small for a float64 is
// 0, as half of them are for a shape of 0.001. It panics unless both are finite and not negative.
func (s *Stream) Gamma(shape, scale float64) float64 {
	if !(shape >= 0 && shape <= math.MaxFloat64 && scale >= 0 && scale <= math.MaxFloat64) {
		panic("rng: the shape and scale of a gamma draw must be finite and not negative")
	}
	g, logU := s.gammaParts(shape)
	if shape < 1 {
		g *= kernels.Exp64(logU / math.Abs(shape)) // The shape may be −0.
	}
	return float64(g * scale)
}

// Beta draws from the beta distribution of mean a/(a + b). The result lies in [0, 1], and with small shapes it often rounds
// to either end. It panics unless both are finite and positive.
func (s *Stream) Beta(a, b float64) float64 {
	if !(a > 0 && a <= math.MaxFloat64 && b > 0 && b <= math.MaxFloat64) {
		panic("rng: the shapes of a beta draw must be finite and positive")
	}
	x, logU := s.gammaParts(a)
	y, logV := s.gammaParts(b)
	if least := min(a, b); least < 1 {
		// Both gamma draws may underflow, and both of their logarithms overflow, so only the ratio is formed.
		lead := (float64(logU*(least/a)) - float64(logV*(least/b))) / least
		if factor := kernels.Exp64(-math.Abs(lead)); lead < 0 {
			x *= factor
		} else {
			y *= factor
		}
	}
	x, y = float64(x*0.5), float64(y*0.5) // So that the sum is finite.
	return x / (x + y)
}

// gammaParts draws the gamma number g·exp(logU/shape), by Marsaglia and Tsang's method (2000). For a shape below 1, g has
// the shape plus 1 and logU is the logarithm of a uniform number. Otherwise logU is 0.
func (s *Stream) gammaParts(shape float64) (g, logU float64) {
	d := float64(shape) - 1.0/3
	if shape < 1 {
		d++
	}
	c := 1 / (3 * math.Sqrt(d))
	var words block
	for {
		words = s.four()
		x, u := float64(normal(words.w0)), inside(0, words.w1)
		root, square := 1+float64(c*x), x*x
		v := float64(root * root * root)
		if v > 0 && (u < 1-float64(0.0331*square*square) ||
			kernels.Log64(u) < float64(0.5*square)+float64(d*(1-v+kernels.Log64(v)))) {
			g = d * v
			break
		}
	}
	if shape < 1 {
		logU = kernels.Log64(inside(words.w2, words.w3))
	}
	return g, logU
}
