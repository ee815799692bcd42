package messaging

import (
	"errors"
	"fmt"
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

func finite(v float32) bool { return v-v == 0 }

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

// validQuery is the quick form of checkQuery.
func validQuery(x, y, z, r float32) bool { return (x-x)+(y-y)+(z-z)+(r-r) <= r }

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
