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

// A rule's step.Ctx and an agent's layer.Turn have these methods too.
func ExampleStream_Binomial() {
	s := rng.NewKey(42, 0, 0).Stream(7)
	eggs := s.Poisson(200)
	survival := s.Beta(2, 8)
	fmt.Printf("%d of %d eggs hatch, in pond %d\n", s.Binomial(eggs, survival), eggs, s.Choice([]float64{0, 3, 1}))
	// Output:
	// 10 of 211 eggs hatch, in pond 2
}

// A batch starts each stream where Key.Stream would.
func ExampleBatch() {
	key, ids := rng.NewKey(42, 0, 0), []uint64{7, 8}
	var batch rng.Batch
	batch.Load(key, ids)
	for i, id := range ids {
		var s rng.Stream
		batch.Start(&s, i)
		alone := key.Stream(id)
		fmt.Println(id, s.Float32() == alone.Float32())
	}
	// Output:
	// 7 true
	// 8 true
}
