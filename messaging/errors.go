package messaging

import (
	"errors"
	"fmt"
	"math"
)

// MaxMessages is the most messages that a list holds.
const MaxMessages = 1 << 30

// The errors of lists. Calls wrap them with the value at fault, so match them with [errors.Is].
var (
	ErrInvalidRadius    = errors.New("invalid radius")
	ErrInvalidPosition  = errors.New("invalid position")
	ErrInvalidBox       = errors.New("invalid periodic box")
	ErrInvalidCapacity  = errors.New("invalid capacity")
	ErrAlreadyFinalized = errors.New("list is already finalized")
	ErrNotFinalized     = errors.New("list is not finalized")
	ErrTooManyMessages  = errors.New("too many messages")
)

const axisNames = "xyz"

// finite goes by the bits. Where v is a product, Go may fuse v-v into its rounding error, which is not zero.
func finite(v float32) bool { return math.Float32bits(v)<<1 < 0xff<<24 }

func errPosition(axis int, v float32) error {
	return fmt.Errorf("%w: %c is %v", ErrInvalidPosition, axisNames[axis], v)
}

// checkPosition names the first coordinate that is not finite.
func checkPosition(x, y, z float32) error {
	for axis, v := range [...]float32{x, y, z} {
		if !finite(v) {
			return errPosition(axis, v)
		}
	}
	return nil
}

// validQuery is the quick form of checkQuery. Each product is zero, or NaN unless its value is finite.
func validQuery(x, y, z, r float32) bool {
	return float32(0*x)+float32(0*y)+float32(0*z)+float32(0*r) <= r
}

func checkQuery(x, y, z, r float32) error {
	if err := checkPosition(x, y, z); err != nil {
		return err
	}
	if !finite(r) || r < 0 {
		return fmt.Errorf("%w: a query's radius is %v, and must be finite and not negative", ErrInvalidRadius, r)
	}
	return nil
}

// must turns the error of a Try method into the panic of its plain form.
func must(err error) {
	if err != nil {
		panic(err)
	}
}
