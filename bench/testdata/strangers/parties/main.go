// Voters who walk about a town, in whole metres, join the party that most of their neighbours back.
// The rule is the majority-vote model of de Oliveira (1992), with five states, no noise and no lattice.
package main

//go:generate go tool shoalgen

import (
	"math"

	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/step"
	"workloads/race"
)

const parties, earshot = 5, 100

type Point struct{ X, Y int }

type Voter struct {
	At, Stride Point
	Party      int
	Changes    int
}

type Canvass struct{ To messaging.Out2D[int] }

//shoal:kernel
func (r *Canvass) Step(v *Voter, c *step.Ctx) {
	r.To.Emit(c, v.Party, float32(v.At.X), float32(v.At.Y))
}

type Vote struct {
	Town messaging.In2D[int]
	Side int
}

// walk takes a stride along one axis, and turns back at the edge of town.
func walk(at, stride, side int) (int, int) {
	if next := at + stride; next < 0 || next >= side {
		stride = -stride
	}
	return at + stride, stride
}

//shoal:kernel
func (r *Vote) Step(v *Voter, c *step.Ctx) {
	var votes [parties]int
	for party := range r.Town.Others(c, float32(v.At.X), float32(v.At.Y), earshot) {
		votes[*party]++
	}
	winner := v.Party
	for party, count := range votes {
		if count > votes[winner] {
			winner = party
		}
	}
	if winner != v.Party {
		v.Party = winner
		v.Changes++
	}
	v.At.X, v.Stride.X = walk(v.At.X, v.Stride.X, r.Side)
	v.At.Y, v.Stride.Y = walk(v.At.Y, v.Stride.Y, r.Side)
}

func main() {
	side := int(earshot * math.Sqrt(float64(race.Size())*math.Pi/20))
	sim, voters := race.Start(func(i int) Voter {
		below := func(n, k int) int { return int(float64(n) * float64(race.Uniform(i, k))) }
		return Voter{At: Point{below(side, 0), below(side, 1)}, Stride: Point{below(41, 2) - 20, below(41, 3) - 20}, Party: below(parties, 4)}
	})
	town := race.Must(messaging.NewSpatial2D[int](earshot))
	sim.Add("canvass", layer.Each(voters, &Canvass{To: town.Out()}))
	sim.Add("vote", layer.Each(voters, &Vote{Town: town.In(), Side: side}))
	race.Run(sim, voters, func(v Voter) float64 { return float64(v.Changes) })
}
