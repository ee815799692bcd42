package kerneltest_test

import (
	"fmt"
	"testing"

	"github.com/shoal/shoal/kernels"
	"github.com/shoal/shoal/kerneltest"
)

// The body of a test that compares a column function with a plain loop.
func checkSin(t testing.TB) {
	kerneltest.Sweep(t, func(c *kerneltest.Case) {
		x := kerneltest.Input(c, kerneltest.Awkward[float32](c.Rand, c.N))
		want, got := make([]float32, c.N), kerneltest.Buffer[float32](c, c.N)
		for i := range x {
			want[i] = kernels.Sin(x[i])
		}
		if err := kernels.SinInto(got, x); err != nil {
			c.Fatal(err)
		}
		kerneltest.Equal(c, want, got, kerneltest.Show("x", x...))
	})
}

func Example() {
	t := new(recorder) // A test passes its *testing.T instead.
	checkSin(t)
	fmt.Println("failed:", t.Failed())
	// Output: failed: false
}
