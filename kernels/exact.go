//shoal:shared

package kernels

import "math"

// Sqrt returns the square root of x, correctly rounded.
func Sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// Abs returns x without its sign.
func Abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

// Min returns the lesser of a and b.
func Min(a, b float32) float32 { return min(a, b) }

// Max returns the greater of a and b.
func Max(a, b float32) float32 { return max(a, b) }

// Clamp returns the value in [lo, hi] nearest to x.
func Clamp(x, lo, hi float32) float32 { return min(max(x, lo), hi) }

// Floor returns the greatest integer not above x.
func Floor(x float32) float32 { return float32(math.Floor(float64(x))) }

// Round returns the integer nearest to x, halves away from zero.
func Round(x float32) float32 { return float32(math.Round(float64(x))) }

// Wrap returns x modulo w, in [0, w).
func Wrap(x, w float32) float32 {
	if x >= 0 && x < w {
		return x
	}
	r := float32(math.Mod(float64(x), float64(w)))
	if r < 0 {
		r += w
	}
	if r == w || r == 0 {
		return 0
	}
	return r
}

// Sin returns sin(x).
func Sin(x float32) float32 { return float32(math.Sin(float64(x))) }

// Cos returns cos(x).
func Cos(x float32) float32 { return float32(math.Cos(float64(x))) }

// Exp returns exp(x).
func Exp(x float32) float32 { return float32(math.Exp(float64(x))) }

// Log returns log(x).
func Log(x float32) float32 { return float32(math.Log(float64(x))) }

// Tanh returns tanh(x).
func Tanh(x float32) float32 { return float32(math.Tanh(float64(x))) }

// Atan2 returns atan2(a, b).
func Atan2(a, b float32) float32 { return float32(math.Atan2(float64(a), float64(b))) }

// Pow returns pow(a, b).
func Pow(a, b float32) float32 { return float32(math.Pow(float64(a), float64(b))) }
