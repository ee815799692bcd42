package index

import (
	"errors"
	"fmt"
	"math"
)

// MaxPoints is the most points that an index holds.
const MaxPoints = 1 << 30

// An index's radius and box lie in this range, where their squares are ordinary float32 values.
const (
	MinLength    = 0x1p-60
	MaxLength    = 0x1p60
	ValidLengths = "[2^-60, 2^60]"
)

// AxisNames are the axes as errors name them.
const AxisNames = "xyz"

// The errors are worded for users, who meet them as those of package messaging.
var (
	ErrInvalidRadius   = errors.New("invalid radius")
	ErrInvalidPosition = errors.New("invalid position")
	ErrTooManyPoints   = errors.New("too many messages")
	ErrNotBuilt        = errors.New("list is not finalized")
	ErrNotMade         = errors.New("the list is a zero value or a copy: " +
		"keep the pointer that its constructor, such as NewSpatial2D or NewGrid2D, returns")
)

// Float is the type of a coordinate.
type Float interface{ float32 | float64 }

// ValidLength reports whether v can be an index's radius, or a side of its box.
func ValidLength[F Float](v F) bool { return v >= MinLength && v <= MaxLength }

// CheckRadius says why v cannot be an index's radius.
func CheckRadius[F Float](v F) error {
	if !ValidLength(v) {
		return fmt.Errorf("%w: %v is outside %s", ErrInvalidRadius, v, ValidLengths)
	}
	return nil
}

// Finite goes by the bits. Where v is a product, Go may fuse v-v into its rounding error, which is not zero.
func Finite(v float32) bool { return math.Float32bits(v)<<1 < 0xff<<24 }

// CheckPosition names the first coordinate that is not finite.
func CheckPosition[F Float](x, y, z F) error {
	for axis, v := range [...]F{x, y, z} {
		if !(math.Abs(float64(v)) <= math.MaxFloat64) {
			return fmt.Errorf("%w: %c is %v", ErrInvalidPosition, AxisNames[axis], v)
		}
	}
	return nil
}

// ValidQuery is the quick form of [CheckQuery]. Each product is zero, or NaN unless its value is finite.
func ValidQuery(x, y, z, r float32) bool {
	return float32(0*x)+float32(0*y)+float32(0*z)+float32(0*r) <= r
}

// ValidReach reports whether r can be a query's radius.
func ValidReach[F Float](r F) bool { return r >= 0 && float64(r) <= math.MaxFloat64 }

// CheckQuery names what is wrong with a position and a radius.
func CheckQuery[F Float](x, y, z, r F) error {
	if err := CheckPosition(x, y, z); err != nil {
		return err
	}
	if !ValidReach(r) {
		return fmt.Errorf("%w: a query's radius is %v, and must be finite and not negative", ErrInvalidRadius, r)
	}
	return nil
}
