package step_test

import (
	"context"
	"fmt"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/step"
)

type Candle struct{ Height float32 }

// Burn is a rule with a parameter and two totals.
type Burn struct {
	Rate    float32
	Lit     step.Sum[int64]
	Tallest step.Max[float32]
}

func (r *Burn) Step(candle *Candle, c *step.Ctx) {
	if candle.Height -= r.Rate; candle.Height <= 0 {
		c.Die()
		return
	}
	r.Lit.Add(c, 1)
	r.Tallest.Add(c, candle.Height)
}

func Example() {
	candles := agents.New[Candle]()
	for _, height := range []float32{1, 4, 9} {
		candles.Add(Candle{height})
	}
	sim, burn := layer.New(), &Burn{Rate: 0.5}
	sim.Add("burn", layer.Each(candles, burn))
	err := sim.Run(context.Background(), 3)
	fmt.Println(burn.Lit.Value(), burn.Tallest.Value(), err)
	// Output: 2 7.5 <nil>
}
