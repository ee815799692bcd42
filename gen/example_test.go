package gen_test

import (
	"fmt"
	"maps"
	"slices"

	"github.com/shoal/shoal/gen"
	"github.com/shoal/shoal/gen/internal/source"
)

// Compile is Generate without writing the files.
func ExampleCompile() {
	prog, _ := source.Load("../models/circles")
	files, _ := gen.Compile(prog, gen.Options{})
	fmt.Println(slices.Sorted(maps.Keys(files)))
	// Output: [shoal_gen.go shoal_gen_amd64.go shoal_gen_amd64.s shoal_gen_other.go shoal_gen_test.go]
}
