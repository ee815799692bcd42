package kernels_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/shoal/shoal/kernels"
)

// Move particles round a periodic box, and list the speeds of the fast ones.
func Example() {
	x, y := []float32{1, 5, 9}, []float32{1, 5, 9}
	vx, vy := []float32{3, 0, 6}, []float32{4, -1, 8}
	speed, fast := make([]float32, 3), make([]bool, 3)
	if err := errors.Join(
		kernels.Integrate2D(x, y, vx, vy, 0.5),
		kernels.WrapInto(x, x, 10),
		kernels.WrapInto(y, y, 10),
		kernels.Length2D(speed, vx, vy),
		kernels.Above(fast, speed, 2),
	); err != nil {
		log.Fatal(err)
	}
	n, err := kernels.Compact(speed, speed, fast)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(x, y, speed[:n], kernels.Mean(speed[:n]))
	// Output: [2.5 5 2] [3 4.5 3] [5 10] 7.5
}

func ExampleWrap() {
	fmt.Println(kernels.Wrap(-1, 400), kernels.Wrap(-1e-9, 400), kernels.Wrap(1e10, 7))
	// Output: 399 0 4
}

func ExampleMeanVariance() {
	fmt.Println(kernels.MeanVariance([]float32{1e6 + 2, 1e6 + 4, 1e6 + 6, 1e6 + 8}))
	// Output: 1.000005e+06 5
}

// Replace each negative reading with the last good one.
func ExampleSelect() {
	now, before := []float32{3, -1, 5}, []float32{2, 4, 6}
	bad := make([]bool, len(now))
	if err := errors.Join(kernels.Below(bad, now, 0), kernels.Select(now, bad, before, now)); err != nil {
		log.Fatal(err)
	}
	fmt.Println(now, kernels.Count(bad))
	// Output: [3 4 5] 1
}
