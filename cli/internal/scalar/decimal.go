package scalar

import "math"

// shortDecimal reads a float32 such as "-12.375", of at most 15 characters after the sign, faster than package strconv
// and to the same bits. It declines any other text.
//
// The digits and the power of ten are both exact as float64, so their quotient is correctly rounded. Rounding that again
// can only go wrong if it lies exactly half-way between two float32s.
func shortDecimal(text string) (f float64, ok bool) {
	negative := text != "" && text[0] == '-'
	if negative {
		text = text[1:]
	}
	if len(text) > 15 || text == "" || text == "." {
		return 0, false
	}
	var digits int64
	places := -1
	for i := range len(text) {
		if d := text[i] - '0'; d <= 9 {
			digits = digits*10 + int64(d)
		} else if text[i] == '.' && places < 0 {
			places = len(text) - 1 - i
		} else {
			return 0, false
		}
	}
	f = float64(digits) / math.Pow10(max(places, 0))
	const dropped = 1<<29 - 1 // The bits that a float32 lacks.
	if math.Float64bits(f)&dropped == 1<<28 {
		return 0, false
	}
	if negative {
		f = -f
	}
	return float64(float32(f)), true
}
