package gen_test

import (
	"fmt"
	"strings"

	"github.com/shoal/shoal/gen"
)

// Generate writes its files beside the kernels. The kernel in this folder calls math.Gamma, so it is refused instead.
func ExampleGenerate() {
	if err := gen.Generate("testdata/wave", gen.Options{}); err != nil {
		_, refusal, _ := strings.Cut(err.Error(), "wave.go:")
		fmt.Println("line", refusal)
	}
	// Output: line 8:10: math.Gamma is not available in kernels: write it in terms of those that are, such as math.Exp, math.Log and math.Pow
}
