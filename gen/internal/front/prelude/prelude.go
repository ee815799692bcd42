// Package prelude defines the operations that no vector unit has, in terms of those that it has. The compiler inlines
// them from this source. They may convert only between int32 and the floats, and from the prelude's earlier functions.
package prelude

import "math"

// FromUint32 is float32(x). Both parts are exact, so the sum rounds once.
func FromUint32(x uint32) float32 {
	return float32(float32(int32(x>>16))*(1<<16)) + float32(int32(x&0xffff))
}

// WideFromUint32 is float64(x).
func WideFromUint32(x uint32) float64 { return float64(int32(x^1<<31)) + 1<<31 }

// WideFromInt64 is float64(x).
func WideFromInt64(x int64) float64 {
	return float64(float64(int32(x>>32))*(1<<32)) + WideFromUint32(uint32(x))
}

// WideFromUint64 is float64(x).
func WideFromUint64(x uint64) float64 {
	return float64(WideFromUint32(uint32(x>>32))*(1<<32)) + WideFromUint32(uint32(x))
}

// FromUint64 is float32(x).
func FromUint64(x uint64) float32 {
	if x >= 1<<53 && x&0x7ff != 0 {
		// One sticky bit stands for those that float64 lacks, so that it does not round first.
		x = x&^0x7ff | 0x800
	}
	return float32(WideFromUint64(x))
}

// FromInt64 is float32(x).
func FromInt64(x int64) float32 {
	f := float32(int32(x))
	if int64(int32(x)) != x {
		if f = FromUint64(magnitude(x)); x < 0 {
			f = -f
		}
	}
	return f
}

func magnitude(x int64) uint64 { return uint64(x ^ x>>63 - x>>63) }

// ToInt64 is int64(x).
func ToInt64(x float32) int64 {
	n := int64(int32(x))
	if int32(x) == math.MinInt32 {
		n = WideToInt64(float64(x))
	}
	return n
}

// WideToInt64 is int64(x), and the least int64 where that is out of range.
func WideToInt64(x float64) int64 {
	bits := math.Float64bits(x)
	exponent := uint32(bits>>52)&0x7ff - 1023
	n := int64((bits<<11 | 1<<63) >> (63 - exponent))
	switch {
	case int32(exponent) >= 63:
		return math.MinInt64
	case int64(bits) < 0:
		return -n
	}
	return n
}

// WideToUint64 is uint64(x).
func WideToUint64(x float64) uint64 {
	if x < 1<<63 {
		return uint64(WideToInt64(x))
	}
	return uint64(WideToInt64(x-1<<63)) | 1<<63
}

// DivInt32 is x/y, for y other than 0. A float64 quotient never rounds across an integer.
func DivInt32(x, y int32) int32 { return int32(float64(x) / float64(y)) }

// DivUint32 is x/y, for y other than 0.
func DivUint32(x, y uint32) uint32 {
	if y == 1 {
		return x
	}
	return uint32(int32(WideFromUint32(x) / WideFromUint32(y)))
}

// DivUint64 is x/y, for y other than 0.
func DivUint64(x, y uint64) uint64 {
	if (x|y)>>32 == 0 {
		return uint64(DivUint32(uint32(x), uint32(y)))
	}
	var quotient uint64
	for bit := int32(63); bit >= 0; bit-- {
		if x>>uint32(bit) >= y {
			x -= y << uint32(bit)
			quotient |= 1 << uint32(bit)
		}
	}
	return quotient
}

// DivInt64 is x/y, for y other than 0.
func DivInt64(x, y int64) int64 {
	quotient := int64(DivInt32(int32(x), int32(y)))
	if !areSmall(x, y) {
		if quotient = int64(DivUint64(magnitude(x), magnitude(y))); x^y < 0 {
			quotient = -quotient
		}
	}
	return quotient
}

// RemInt64 is x%y, for y other than 0.
func RemInt64(x, y int64) int64 {
	rest := int64(int32(x) - DivInt32(int32(x), int32(y))*int32(y))
	if !areSmall(x, y) {
		rest = x - DivInt64(x, y)*y
	}
	return rest
}

// areSmall reports whether x is an int32 and y a positive one, as they nearly always are.
func areSmall(x, y int64) bool {
	return (int32(x>>32)^(int32(x)>>31))|int32(y>>32)|(int32(y)>>31) == 0
}

// WideMin is min(x, y). Where neither is less, the union of their bits keeps a NaN or a -0.
func WideMin(x, y float64) float64 {
	switch {
	case x < y:
		return x
	case y < x:
		return y
	}
	return math.Float64frombits(math.Float64bits(x) | math.Float64bits(y))
}

// WideMax is max(x, y).
func WideMax(x, y float64) float64 { return -WideMin(-x, -y) }

// NarrowMin is math.Min, in which -Inf wins over NaN.
func NarrowMin(x, y float32) float32 {
	if x < -math.MaxFloat32 || y < -math.MaxFloat32 {
		return float32(Inf(-1))
	}
	return min(x, y)
}

// NarrowMax is math.Max, in which +Inf wins over NaN.
func NarrowMax(x, y float32) float32 {
	if x > math.MaxFloat32 || y > math.MaxFloat32 {
		return float32(Inf(1))
	}
	return max(x, y)
}

// IsNaN is math.IsNaN.
func IsNaN(x float64) bool { return math.Float64bits(x)&^(1<<63) > 0x7ff<<52 }

// IsInf is math.IsInf.
func IsInf(x float64, sign int) bool {
	return sign >= 0 && x > math.MaxFloat64 || sign <= 0 && x < -math.MaxFloat64
}

// Inf is math.Inf.
func Inf(sign int) float64 {
	if sign < 0 {
		return math.Float64frombits(0xfff << 52)
	}
	return math.Float64frombits(0x7ff << 52)
}

// NaN is math.NaN.
func NaN() float64 { return math.Float64frombits(0x7ff8<<48 | 1) }

// Signbit is math.Signbit.
func Signbit(x float64) bool { return math.Float64bits(x)>>63 != 0 }

// Copysign is math.Copysign.
func Copysign(x, sign float64) float64 {
	return math.Float64frombits(math.Float64bits(x)&^(1<<63) | math.Float64bits(sign)&(1<<63))
}
