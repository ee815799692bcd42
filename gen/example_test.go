package gen_test

import (
	"fmt"
	"strings"

	"github.com/shoal/shoal/gen"
)

// This package's generated files are up to date, so they are left as they are.
func ExampleGenerate() {
	var loops strings.Builder
	if err := gen.Generate("../models/circles", gen.Options{Explain: &loops}); err != nil {
		fmt.Println(err)
	}
	fmt.Println(strings.Contains(loops.String(), "neighbours"))
	// Output: true
}
