package messaging_test

import (
	"context"
	"fmt"
	"log"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/step"
)

type frog struct{ X, Y, Heard float32 }

type croak struct{ Pond messaging.Out2D[float32] }

func (r *croak) Step(f *frog, c *step.Ctx) { r.Pond.Emit(c, 100, f.X, f.Y) }

type listen struct{ Pond messaging.In2D[float32] }

func (r *listen) Step(f *frog, c *step.Ctx) {
	for loudness, at := range r.Pond.Others(c, f.X, f.Y, 5) {
		f.Heard += *loudness / at.D2
	}
}

func Example_rules() {
	pond, err := messaging.NewSpatial2D[float32](5)
	if err != nil {
		log.Fatal(err)
	}
	frogs := agents.New[frog]()
	for _, x := range []float32{0, 2, 7} {
		frogs.Add(frog{X: x})
	}
	sim := layer.New()
	sim.Add("croak", layer.Each(frogs, &croak{Pond: pond.Out()}))
	sim.Add("listen", layer.Each(frogs, &listen{Pond: pond.In()}))
	if err := sim.Run(context.Background(), 1); err != nil {
		log.Fatal(err)
	}
	for id, f := range frogs.All() {
		fmt.Println(id, f.Heard)
	}
	// Output:
	// 1 25
	// 2 29
	// 3 4
}
