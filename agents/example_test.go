package agents_test

import (
	"fmt"

	"github.com/shoal/shoal/agents"
)

func Example() {
	type Fish struct {
		Pos    struct{ X, Y float32 }
		Hungry bool
	}
	fish := agents.New[Fish]()
	first, second := fish.Add(Fish{}), fish.Add(Fish{Hungry: true})
	fish.Remove(first)
	fish.Add(Fish{})

	x := agents.Column[float32](fish, "Pos.X")
	for row := range x {
		x[row] += 0.5
	}
	fmt.Println(fish.Get(second))
	fmt.Println(fish.IDs())
	// Output:
	// {{0.5 0} true} true
	// [2 3]
}
