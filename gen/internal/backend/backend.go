// Package backend lists the back ends. It is the only package that imports one.
package backend

import (
	"github.com/shoal/shoal/gen/internal/machine"
	"github.com/shoal/shoal/gen/internal/x86"
)

// AMD64 is the back end for AVX2 and AVX-512.
var AMD64 = x86.AMD64

// All holds each architecture that the routines are generated for.
var All = []*machine.Architecture{AMD64}
