package asm

import (
	"errors"
	"math"
)

// ErrFloatMode reports a thread whose arithmetic is not IEEE 754's default, and would give other bits.
var ErrFloatMode = errors.New("this thread flushes tiny floats to zero, or does not round to nearest: " +
	"a C library in the process, perhaps one linked with -ffast-math, has set that mode; restore the default with fesetenv(FE_DFL_ENV)")

// operands is a variable so that the sums of CheckThread are made on the thread, and not by the compiler.
var operands = [...]float32{math.SmallestNonzeroFloat32, 0x1p-25, 0x3p-25}

// CheckThread returns [ErrFloatMode] unless the calling thread computes with floats as Go expects. Runs, searches and
// column functions check this themselves.
func CheckThread() error {
	const one = 0x3f800000
	tiny, down, up := operands[0]+operands[0], 1+operands[1], 1+operands[2]
	if math.Float32bits(tiny) != 2 || math.Float32bits(down) != one || math.Float32bits(up) != one+1 {
		return ErrFloatMode
	}
	return nil
}
