package rng_test

import (
	"fmt"
	"math/rand/v2"

	"github.com/shoal/shoal/rng"
)

func Example() {
	const seed, tick, step, agent = 42, 0, 0, 7
	s := rng.NewKey(seed, tick, step).Stream(agent)
	fmt.Println(s.Float32(), s.Normal(), s.IntN(6))

	column := make([]float32, 3)
	s.FillFloat32(column)
	fmt.Println(column)

	fmt.Println(rand.New(&s).Perm(4))
	// Output:
	// 0.09641713 -0.6724772 4
	// [0.55077195 0.5316116 0.5495604]
	// [1 2 3 0]
}
