package kernels

import "github.com/shoal/shoal/asm"

// The errors of column operations, for [errors.Is]. Kernels compiled in other packages return the same ones.
var (
	ErrLength  = asm.ErrLength
	ErrOverlap = asm.ErrOverlap
)
