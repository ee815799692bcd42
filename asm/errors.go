package asm

import "errors"

var (
	// ErrLength reports columns of unequal length.
	ErrLength = errors.New("columns differ in length")
	// ErrOverlap reports columns that share memory in a way that would make the result depend on the vector width.
	ErrOverlap = errors.New("columns overlap")
	// ErrStale reports generated code that is older than its source.
	ErrStale = errors.New("generated code is stale")
)
