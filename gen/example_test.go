package gen_test

import (
	"fmt"
	"strings"

	"github.com/shoal/shoal/gen"
)

// Generate writes its files beside the kernels. The kernel in this folder calls math.Sin, so it is refused instead.
func ExampleGenerate() {
	if err := gen.Generate("testdata/wave", gen.Options{}); err != nil {
		_, refusal, _ := strings.Cut(err.Error(), "wave.go:")
		fmt.Println("line", refusal)
	}
	// Output: line 8:10: math.Sin is not available in kernels: take maths from shoal's package kernels, which gives the same bits on every CPU
}
