package messaging_test

import (
	"errors"
	"fmt"
	"log"
	"math"

	"github.com/shoal/shoal/messaging"
)

func Example() {
	boats, err := messaging.NewSpatial2D[string](5, messaging.Periodic(100, 100))
	if err != nil {
		log.Fatal(err)
	}
	boats.Output("Ada", 1, 50)
	boats.Output("Bea", 97, 53) // Near Ada, across the seam.
	boats.Output("Cid", 50, 50)
	boats.Finalize()

	for name, d2 := range boats.ReadNearby(1, 50, 5) {
		fmt.Println(*name, d2)
	}
	// Unordered output:
	// Ada 0
	// Bea 25
}

func ExampleSpatial3D_OutputAll() {
	stars, err := messaging.NewSpatial3D[int](1)
	if err != nil {
		log.Fatal(err)
	}
	x, y, z := []float32{0, 1}, []float32{0, float32(math.NaN())}, []float32{0, 1}
	err = stars.OutputAll([]int{7, 8}, x, y, z)
	fmt.Println(err)
	fmt.Println(errors.Is(err, messaging.ErrInvalidPosition), stars.Len())
	// Output:
	// message 1: invalid position: y is NaN
	// true 0
}

func ExampleBruteForce() {
	prices := messaging.NewBruteForce[float32]()
	for tick := range 2 {
		prices.Clear()
		prices.Output(10 + float32(tick))
		prices.Output(12)
		prices.Finalize()
		fmt.Println(prices.ReadAll())
	}
	// Output:
	// [10 12]
	// [11 12]
}

func ExampleSized2D() {
	masts, err := messaging.NewSized2D[string](0)
	if err != nil {
		log.Fatal(err)
	}
	masts.Output("hill", 0, 0, 500)
	masts.Output("shop", 290, 400, 20)
	masts.Output("farm", 250, 400, 20)
	masts.Finalize()

	for name, d2 := range masts.ReadNearby(300, 400, 0) { // The masts that reach this spot.
		fmt.Println(*name, d2)
	}
	// Unordered output:
	// hill 250000
	// shop 100
}
