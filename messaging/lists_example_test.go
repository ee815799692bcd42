package messaging_test

import (
	"fmt"
	"log"

	"github.com/shoal/shoal/messaging"
)

func ExampleGrid2D() {
	heat, err := messaging.NewGrid2D[float32](10, 10, messaging.WrapAll)
	if err != nil {
		log.Fatal(err)
	}
	heat.Output(8, 9, 0)
	heat.Output(2, 0, 1)
	heat.Finalize()
	for m, at := range heat.VonNeumann(0, 0, 1) {
		fmt.Println(at.DX, at.DY, *m)
	}
	// Output:
	// 0 -1 0
	// -1 0 8
	// 1 0 0
	// 0 1 2
}

func ExampleBuckets() {
	mail := messaging.NewBuckets[string]()
	mail.Output("hello", 1_000_000_007)
	mail.Output("psst", 12)
	mail.Output("again", 1_000_000_007)
	mail.Finalize()
	fmt.Println(mail.Of(1_000_000_007), mail.Of(13))
	// Output: [hello again] []
}

func ExampleClaims() {
	const ann, bob, seat, seed, tick = 1, 2, 77, 42, 0
	seats := messaging.NewClaims()
	seats.Bid(ann, seat, 3)
	seats.Bid(bob, seat, 5)
	seats.Finalize(seed, tick)
	fmt.Println(seats.Won(ann, seat), seats.Won(bob, seat))
	// Output: false true
}
