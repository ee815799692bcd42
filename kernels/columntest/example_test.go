package columntest_test

import (
	"fmt"
	"math/rand/v2"

	"github.com/shoal/shoal/kernels/columntest"
)

// Band is a parameter of a column function.
type Band struct{ Lo, Hi float32 }

// ShoalSetUp puts the ends in order.
func (b *Band) ShoalSetUp(*rand.Rand) { b.Lo, b.Hi = min(b.Lo, b.Hi), max(b.Lo, b.Hi) }

func ExampleSetUp() {
	// The emitted test does this with each random value of the parameter.
	var band columntest.SetUp = &Band{Lo: 5, Hi: 2}
	band.ShoalSetUp(rand.New(rand.NewPCG(1, 2)))
	fmt.Println(band)
	// Output: &{2 5}
}
