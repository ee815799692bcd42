// Pedestrians find how far they could walk in each direction, and take the one that brings them nearest to their goal.
// The heuristics are those of Moussaïd, Helbing and Theraulaz (2011), with the others taken as still and no body forces.
package main

//go:generate go tool shoalgen

import (
	"math"

	"github.com/shoal/shoal/kernels"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/step"
	"workloads/race"
)

const (
	rays       = 15
	halfField  = 75 * math.Pi / 180
	horizon    = 4.0
	clearance  = 0.5 // Two bodies' radii.
	relaxation = 0.5
	pace       = 1.3
	dt         = 0.05
)

type Walker struct{ X, Y, VX, VY, GoalX, GoalY float32 }

type Show struct{ To messaging.Out2D[struct{}] }

//shoal:kernel
func (r *Show) Step(w *Walker, c *step.Ctx) { r.To.Emit(c, struct{}{}, w.X, w.Y) }

type Walk struct{ Crowd messaging.In2D[struct{}] }

type ray struct{ x, y, free float32 }

// angleOf is the angle from the line of sight to ray k.
func angleOf(k int) float32 { return float32(k-rays/2) * (2 * halfField / (rays - 1)) }

//shoal:kernel
func (r *Walk) Step(w *Walker, c *step.Ctx) {
	sight := kernels.Atan2(w.GoalY-w.Y, w.GoalX-w.X)
	var fan [rays]ray
	for k := range fan {
		fan[k] = ray{kernels.Cos(sight + angleOf(k)), kernels.Sin(sight + angleOf(k)), horizon}
	}
	// A walker attends to a disc that lies mostly in front.
	aheadX, aheadY := horizon/2*kernels.Cos(sight), horizon/2*kernels.Sin(sight)
	for _, at := range r.Crowd.Others(c, w.X+aheadX, w.Y+aheadY, 0.75*horizon) {
		dx, dy := at.DX+aheadX, at.DY+aheadY
		for k := range fan {
			along, across := dx*fan[k].x+dy*fan[k].y, dx*fan[k].y-dy*fan[k].x
			if along > 0 && kernels.Abs(across) < clearance {
				contact := along - kernels.Sqrt(clearance*clearance-across*across)
				fan[k].free = min(fan[k].free, max(contact, 0))
			}
		}
	}
	best, least := 0, float32(math.MaxFloat32)
	for k, way := range fan {
		if miss := horizon*horizon + way.free*way.free - 2*horizon*way.free*kernels.Cos(angleOf(k)); miss < least {
			best, least = k, miss
		}
	}
	speed := min(pace, fan[best].free/relaxation)
	w.VX += dt * (speed*fan[best].x - w.VX) / relaxation
	w.VY += dt * (speed*fan[best].y - w.VY) / relaxation
	w.X += dt * w.VX
	w.Y += dt * w.VY
}

func main() {
	const density = 0.7
	side := float32(math.Sqrt(float64(race.Size()) / density))
	sim, walkers := race.Start(func(i int) Walker {
		place := func(k int) float32 { return side * race.Uniform(i, k) }
		return Walker{X: place(0), Y: place(1), GoalX: place(2), GoalY: place(3)}
	})
	crowd := race.Must(messaging.NewSpatial2D[struct{}](0.75 * horizon))
	sim.Add("show", layer.Each(walkers, &Show{To: crowd.Out()}))
	sim.Add("walk", layer.Each(walkers, &Walk{Crowd: crowd.In()}))
	race.Run(sim, walkers, func(w Walker) float64 { return float64(w.VX*w.VX + w.VY*w.VY) })
}
