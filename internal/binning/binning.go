// Package binning turns a coordinate into the number of its bin. The spatial index, continuous spaces and the sort of a
// population each choose their own widths and precision, and all bin through this package.
package binning

// Place returns a coordinate's position along an axis, in bins that start at origin, of which scale make a unit of
// length. It is monotone in v however it rounds, which is all that exact search asks of it.
func Place[F float32 | float64](v, origin, scale F) F {
	return F((v - origin) * scale) //nolint:unconvert // The conversion keeps the product from fusing with a later sum.
}

// Nearest returns the bin, from 0 to last, that holds a place or is nearest to it. A NaN goes to bin 0.
func Nearest[I int32 | int64, F float32 | float64](place, last F) I {
	if place > last {
		place = last
	}
	if place > 0 {
		return I(place)
	}
	return 0
}
