// The prisoner's dilemma on a torus. Each site plays itself and its eight neighbours, then copies the best of them.
// The model is that of Nowak and May (1992).
package main

//go:generate go tool shoalgen

import (
	"math"

	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/step"
	"workloads/race"
)

type Strategy int

const (
	Defect Strategy = iota
	Cooperate
)

type Player struct {
	Col, Row int
	Strategy Strategy
	Score    float64
}

type Declare struct{ To messaging.GridOut2D[Strategy] }

//shoal:kernel
func (r *Declare) Step(p *Player, c *step.Ctx) { r.To.Emit(c, p.Strategy, int32(p.Col), int32(p.Row)) }

type Result struct {
	Strategy Strategy
	Score    float64
}

type Play struct {
	Board  messaging.GridIn2D[Strategy]
	To     messaging.GridOut2D[Result]
	Payoff [2][2]float64
}

//shoal:kernel
func (r *Play) Step(p *Player, c *step.Ctx) {
	p.Score = r.Payoff[p.Strategy][p.Strategy]
	for other := range r.Board.Moore(int32(p.Col), int32(p.Row), 1) {
		p.Score += r.Payoff[p.Strategy][*other]
	}
	r.To.Emit(c, Result{p.Strategy, p.Score}, int32(p.Col), int32(p.Row))
}

type Imitate struct{ Results messaging.GridIn2D[Result] }

//shoal:kernel
func (r *Imitate) Step(p *Player, _ *step.Ctx) {
	best := Result{p.Strategy, p.Score}
	for other := range r.Results.Moore(int32(p.Col), int32(p.Row), 1) {
		if other.Score > best.Score {
			best = *other
		}
	}
	p.Strategy = best.Strategy
}

func main() {
	const temptation = 1.85
	n := race.Size()
	width := int(math.Sqrt(float64(n)))
	for n%width != 0 {
		width--
	}
	sim, players := race.Start(func(i int) Player {
		p := Player{Col: i % width, Row: i / width, Strategy: Cooperate}
		if race.Uniform(i, 0) < 0.1 {
			p.Strategy = Defect
		}
		return p
	})
	board := race.Must(messaging.NewGrid2D[Strategy](width, n/width, messaging.WrapAll))
	results := race.Must(messaging.NewGrid2D[Result](width, n/width, messaging.WrapAll))
	payoff := [2][2]float64{Defect: {Cooperate: temptation}, Cooperate: {Cooperate: 1}}
	sim.Add("declare", layer.Each(players, &Declare{To: board.Out()}))
	sim.Add("play", layer.Each(players, &Play{Board: board.In(), To: results.Out(), Payoff: payoff}))
	sim.Add("imitate", layer.Each(players, &Imitate{Results: results.In()}))
	race.Run(sim, players, func(p Player) float64 { return float64(p.Strategy) })
}
