package space_test

import (
	"fmt"
	"log"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/space"
)

func Example() {
	type at = space.Vec[float64]
	sea, err := space.NewContinuous[float64, string](at{X: 100, Y: 100}, 5, space.Periodic())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(sea.Insert(1, at{X: 50, Y: 50}, "cod"), sea.Move(1, at{X: 1, Y: -1}))
	for fish, way := range sea.Near(at{X: 99, Y: 1}, 5) {
		fmt.Println(fish.Value, fish.At, way.DX, way.DY)
	}
	// Output:
	// <nil> <nil>
	// cod {1 99 0} 2 -2
}

func ExampleTrack() {
	type Tree struct{ X, Y, Height int32 }
	trees := agents.New[Tree]()
	forest, err := space.NewGrid[int32](space.Cell{X: 10, Y: 10}, space.Exclusive())
	if err != nil {
		log.Fatal(err)
	}
	if err := space.Track(forest, trees, func(t *Tree) (space.Cell, int32) { return space.Cell{X: t.X, Y: t.Y}, t.Height }); err != nil {
		log.Fatal(err)
	}
	trees.Add(Tree{4, 4, 12})
	_, err = trees.TryAdd(Tree{4, 4, 1})
	fmt.Println(err)
	for tree := range forest.Near(space.Cell{X: 5, Y: 5}, 1) {
		fmt.Println(tree.ID, tree.Value)
	}
	// Output:
	// tree 2: cell is occupied: {4 4 0} holds agent 1
	// 1 12
}

func ExampleCount() {
	const red, blue = 1, 2
	town, err := space.NewGrid[uint8](space.Cell{X: 10, Y: 10}, space.Exclusive(), space.Periodic())
	if err != nil {
		log.Fatal(err)
	}
	for i, group := range []uint8{red, red, blue, red} {
		if err := town.Insert(uint64(i+1), space.Cell{X: int32(i - 1)}, group); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Println(space.Count(town, space.Cell{}, 1, red), space.Count(town, space.Cell{}, 2, red))
	// Output: 2 3
}
