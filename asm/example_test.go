package asm_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/kernels"
)

// Run the same work on each instruction set that this CPU has.
func Example() {
	if err := asm.Err(); err != nil {
		log.Fatal(err)
	}
	x := make([]float32, 1000)
	for i := range x {
		x[i] = 1 / float32(i+1)
	}
	sums := map[float32]bool{}
	for _, isa := range asm.Supported() {
		restore := asm.Use(isa)
		sums[kernels.Sum(x)] = true
		restore()
	}
	fmt.Println("different results:", len(sums))
	// Output: different results: 1
}

func ExampleUse() {
	restore := asm.Use(asm.Portable)
	defer restore()
	fmt.Println(asm.Active(), asm.Active().Lanes())
	// Output: portable 1
}

// Tell why compiled code refused its arguments.
func Example_errors() {
	x := make([]float32, 4)
	fmt.Println(errors.Is(kernels.SqrtInto(x[:3], x), asm.ErrLength))
	fmt.Println(errors.Is(kernels.SqrtInto(x[1:], x[:3]), asm.ErrOverlap))
	// Output:
	// true
	// true
}
