package messaging_test

import (
	"fmt"
	"log"
	"math/rand/v2"

	"github.com/shoal/shoal/messaging"
)

func ExampleSearch() {
	search, err := messaging.NewSearch2D(2)
	if err != nil {
		log.Fatal(err)
	}
	if err := search.Build(messaging.Points{X: []float32{0, 1, 3, 9}, Y: []float32{0, 0, 0, 0}}); err != nil {
		log.Fatal(err)
	}
	var lists messaging.Neighbours
	if err := search.Neighbours(&lists, messaging.Within(2).Others()); err != nil {
		log.Fatal(err)
	}
	for row := range lists.Len() {
		fmt.Println(row, lists.Of(row))
	}
	// Output:
	// 0 [1]
	// 1 [0 2]
	// 2 [1]
	// 3 []
}

func ExampleSearch_Pairs() {
	search, err := messaging.NewSearch2D(2, messaging.Periodic(10, 10))
	if err != nil {
		log.Fatal(err)
	}
	if err := search.Build(messaging.Points{X: []float32{0.5, 5, 9}, Y: []float32{0, 0, 0}}); err != nil {
		log.Fatal(err)
	}
	err = search.Pairs(2, func(block messaging.Pairs) bool {
		for n, i := range block.I {
			fmt.Println(i, block.J[n], block.D2[n])
		}
		return true
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: 0 2 2.25
}

// Interest management in a game server: 60 times a second, each player is told of the nearest 32 entities in sight. The
// server keeps its own structs, and after the first frames the search allocates nothing.
func ExampleSearch_Nearest_gameServer() {
	type entity struct{ X, Y, VX, VY float32 }
	const (
		side, sight = 2048, 60
		rate        = 60
	)
	random := rand.New(rand.NewPCG(1, 2))
	entities := make([]entity, 20_000)
	for i := range entities {
		entities[i] = entity{side * random.Float32(), side * random.Float32(), float32(random.IntN(21) - 10), float32(random.IntN(21) - 10)}
	}
	// Every tenth entity is a player's avatar.
	var avatars []int32
	for row := 0; row < len(entities); row += 10 {
		avatars = append(avatars, int32(row))
	}

	search, err := messaging.NewSearch2D(sight, messaging.Periodic(side, side))
	if err != nil {
		log.Fatal(err)
	}
	var world, players messaging.Points
	var visible messaging.Neighbours
	updates := 0
	for range rate { // A real server ranges over time.Tick(time.Second / rate).
		for i := range entities {
			e := &entities[i]
			e.X, e.Y = e.X+e.VX/rate, e.Y+e.VY/rate
		}
		messaging.Gather2D(&world, entities, func(e *entity) (x, y float32) { return e.X, e.Y })
		messaging.Gather2D(&players, avatars, func(row *int32) (x, y float32) { return world.X[*row], world.Y[*row] })
		if err := search.Build(world); err != nil {
			log.Fatal(err)
		}
		if err := search.Nearest(&visible, 32, messaging.Within(sight).Of(players).Except(avatars)); err != nil {
			log.Fatal(err)
		}
		for player := range avatars {
			updates += len(visible.Of(player)) // Send these entities, nearest first.
		}
	}
	fmt.Println(len(avatars), "players got", updates, "updates in a second")
	fmt.Println("nearest to the first:", visible.Of(0)[:4])
	// Output:
	// 2000 players got 3839974 updates in a second
	// nearest to the first: [15323 17432 10665 5134]
}

func ExampleSearch64() {
	// Three trees, at UTM coordinates in metres. Float32 would round the northings to half a metre.
	trees := messaging.Points64{X: []float64{500_000.1, 500_000.1, 500_000.1}, Y: []float64{4_649_776.3, 4_649_776.7, 4_649_776.8}}
	search, err := messaging.NewSearch2D64(0.25)
	if err != nil {
		log.Fatal(err)
	}
	if err := search.Build(trees); err != nil {
		log.Fatal(err)
	}
	fmt.Println(search.Counts(nil, messaging.Within64(0.25).Others()))
	// Output: [0 1 1] <nil>
}
