package ruletest_test

import (
	"fmt"
	"math/rand/v2"

	"github.com/shoal/shoal/layer/ruletest"
)

type Animal struct{ Species uint8 }

type Feed struct{ Appetite []float32 }

// ShoalSetUp keeps each species within the table.
func (r *Feed) ShoalSetUp(animals []Animal, _ *rand.Rand) {
	r.Appetite = r.Appetite[:3]
	for i := range animals {
		animals[i].Species %= 3
	}
}

func ExampleSetUp() {
	// The emitted test does this with each random rule and its agents.
	var rule ruletest.SetUp[Animal] = &Feed{Appetite: []float32{1, 2, 3, 4}}
	animals := []Animal{{200}, {7}}
	rule.ShoalSetUp(animals, rand.New(rand.NewPCG(1, 2)))
	fmt.Println(rule, animals)
	// Output: &{[1 2 3]} [{2} {1}]
}
