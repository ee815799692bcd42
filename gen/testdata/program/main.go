//go:generate go tool shoalgen

package main

import (
	"fmt"
	"os"
	"slices"
)

func main() {
	// That is enough for the assembly and for the twin.
	compiled := slices.Repeat([]float32{8}, 33)
	plain := slices.Clone(compiled)
	if err := Apply(compiled); err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
	if apply(plain); slices.Equal(compiled, plain) {
		fmt.Println("agree on", plain[0])
	} else {
		fmt.Println("compiled", compiled, "plain", plain[0])
	}
}
