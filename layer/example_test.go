package layer_test

import (
	"context"
	"fmt"
	"log"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/rng"
	"github.com/shoal/shoal/step"
)

type Fish struct{ X, Y, Company float32 }

type Announce struct{ To messaging.Out2D[struct{}] }

func (r *Announce) Step(f *Fish, c *step.Ctx) { r.To.Emit(c, struct{}{}, f.X, f.Y) }

type Look struct{ Shoal messaging.In2D[struct{}] }

func (r *Look) Step(f *Fish, _ *step.Ctx) {
	f.Company = -1 // It will see itself.
	for range r.Shoal.Near(f.X, f.Y, 1) {
		f.Company++
	}
}

func Example() {
	fish := agents.New[Fish]()
	for x := range 4 {
		fish.Add(Fish{X: float32(x)})
	}
	shoal, err := messaging.NewSpatial2D[struct{}](1)
	if err != nil {
		log.Fatal(err)
	}
	sim := layer.New(layer.Seed(42))
	sim.Add("announce", layer.Each(fish, &Announce{To: shoal.Out()}))
	sim.Add("look", layer.Each(fish, &Look{Shoal: shoal.In()}))
	if err := sim.Run(context.Background(), 1); err != nil {
		log.Fatal(err)
	}
	fmt.Println(agents.Column[float32](fish, "Company"))
	// Output: [1 2 2 1]
}

// Diners take turns at a pot until it is empty.
func ExampleAgents() {
	type Diner struct{ Eaten int }
	type Pot struct{ Left int }
	sim, diners, pot := layer.New(layer.Seed(1)), agents.New[Diner](), &Pot{Left: 10}
	if err := layer.Populate(sim, diners, 4, func(int, *Diner, *rng.Stream) {}); err != nil {
		log.Fatal(err)
	}
	eat := func(d *Diner, t *layer.Turn[Diner, *Pot]) {
		if t.Model.Left == 0 {
			t.Die()
			return
		}
		t.Model.Left--
		d.Eaten++
	}
	sim.Add("eat", layer.Agents(diners, pot, eat).In(layer.Uniform))
	sim.StopWhen(func() bool { return pot.Left == 0 })
	if err := sim.Run(context.Background(), 100); err != nil {
		log.Fatal(err)
	}
	fmt.Println(sim.Tick(), agents.Column[int](diners, "Eaten"))
	// Output: 3 [3 3]
}

// Steps run on a program's own slices, with no copy and no ticks.
func ExampleSimulation_Do() {
	type Ball struct{ Height float32 }
	ids, heights := []uint64{10, 20}, []float32{5, 8}
	balls, err := agents.Borrow[Ball](ids, []agents.Loan{agents.Lend("Height", heights)})
	if err != nil {
		log.Fatal(err)
	}
	drop := layer.Agents(balls, float32(1.5), func(b *Ball, t *layer.Turn[Ball, float32]) { b.Height -= t.Model })
	if err := layer.New().Do(context.Background(), "drop", drop); err != nil {
		log.Fatal(err)
	}
	fmt.Println(heights)
	// Output: [3.5 6.5]
}
