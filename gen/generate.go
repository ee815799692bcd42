// Package gen is the kernel compiler behind the command shoalgen, for build tools that would rather call it than run it.
//
//	Compile a package's kernels    Generate
package gen

import (
	"io"

	"github.com/shoal/shoal/gen/internal/emit"
	"github.com/shoal/shoal/gen/internal/source"
)

// Options are shoalgen's flags.
type Options struct {
	// NoSource leaves the kernels' source out of the program, which then looks for it on disk to check that it has not changed.
	NoSource bool
	// Explain, if not nil, receives a description of each kernel's loops.
	Explain io.Writer
}

// Generate compiles the kernels of the package in dir, and writes the result beside them.
// If it refuses a kernel, it writes nothing.
func Generate(dir string, o Options) error {
	prog, err := source.Load(dir)
	if err != nil {
		return err
	}
	files, err := emit.Compile(prog, emit.Options(o))
	if err != nil {
		return err
	}
	return emit.Write(dir, files)
}
