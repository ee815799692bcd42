package predators

//go:generate go tool shoalgen

import (
	"math"

	"github.com/shoal/shoal/deferred"
	"github.com/shoal/shoal/kernels"
	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/step"
)

// Animal is an agent of either population.
type Animal struct {
	X, Y, Energy float32
	Prey         uint64 // The id of the sheep that a wolf last bid for, or zero.
}

// roam takes a step in a random direction, which costs one unit of energy.
func (a *Animal) roam(c *step.Ctx, speed, side float32) {
	halfTurns := 2 * c.Float32()
	a.X = kernels.Wrap(a.X+speed*kernels.CosPi(halfTurns), side)
	a.Y = kernels.Wrap(a.Y+speed*kernels.SinPi(halfTurns), side)
	a.Energy--
}

// species is what decides an animal's fate after a meal or a fast.
type species struct {
	Young          deferred.Births[Animal]
	Gain, Breeding float32
}

// live starves an animal, or else may split its energy with a newborn.
func (s *species) live(a *Animal, c *step.Ctx, fed bool) {
	if fed {
		a.Energy += s.Gain
	}
	if a.Energy <= 0 {
		c.Die()
	} else if c.Float32() < s.Breeding {
		a.Energy /= 2
		s.Young.Add(c, Animal{X: a.X, Y: a.Y, Energy: a.Energy})
	}
}

// meadow is a square of unit patches of grass.
type meadow struct {
	Side  int32
	Wait  []int32 // For each patch, the ticks until it is grown.
	Grown []bool
}

func (m *meadow) patch(a *Animal) int32 { return int32(a.Y)*m.Side + int32(a.X) }

// graze moves a sheep, shows it to the wolves, and bids for the grass beneath it. The hungriest sheep wins.
type graze struct {
	Herd   messaging.Out2D[uint64]
	Bites  messaging.ClaimOut
	Meadow meadow
	Speed  float32
}

//shoal:kernel
func (r *graze) Step(sheep *Animal, c *step.Ctx) {
	sheep.roam(c, r.Speed, float32(r.Meadow.Side))
	r.Herd.Emit(c, c.ID(), sheep.X, sheep.Y)
	if patch := r.Meadow.patch(sheep); r.Meadow.Grown[patch] {
		r.Bites.Bid(c, uint64(patch), -sheep.Energy)
	}
}

// prowl moves a wolf.
type prowl struct{ Speed, Side float32 }

//shoal:kernel
func (r *prowl) Step(wolf *Animal, c *step.Ctx) { wolf.roam(c, r.Speed, r.Side) }

// hunt bids for the nearest sheep within reach. The nearest wolf wins.
type hunt struct {
	Herd  messaging.In2D[uint64]
	Kills messaging.ClaimOut
	Reach float32
}

//shoal:kernel
func (r *hunt) Step(wolf *Animal, c *step.Ctx) {
	wolf.Prey = 0
	var nearest float32 = math.MaxFloat32
	for sheep, at := range r.Herd.Near(wolf.X, wolf.Y, r.Reach) {
		if at.D2 < nearest {
			wolf.Prey, nearest = *sheep, at.D2
		}
	}
	if wolf.Prey != 0 {
		r.Kills.Bid(c, wolf.Prey, -nearest)
	}
}

// sheepFate lets a sheep be eaten, or else eat, starve and breed.
type sheepFate struct {
	Kills, Bites messaging.ClaimIn
	Meadow       meadow
	Species      species
	Eaten        step.Sum[int64]
}

//shoal:kernel
func (r *sheepFate) Step(sheep *Animal, c *step.Ctx) {
	if r.Kills.Taken(c.ID()) {
		r.Eaten.Add(c, 1)
		c.Die()
		return
	}
	r.Species.live(sheep, c, r.Bites.Won(c, uint64(r.Meadow.patch(sheep))))
}

// wolfFate lets a wolf eat, starve and breed.
type wolfFate struct {
	Kills   messaging.ClaimIn
	Species species
	Meals   step.Sum[int64]
}

//shoal:kernel
func (r *wolfFate) Step(wolf *Animal, c *step.Ctx) {
	fed := r.Kills.Won(c, wolf.Prey)
	if fed {
		r.Meals.Add(c, 1)
	}
	r.Species.live(wolf, c, fed)
}

// grow restarts the patches that were bitten, and brings the others a tick nearer to grown.
func (m *meadow) grow(bites *messaging.Claims, regrowth int32) error {
	for patch := range bites.Winners() {
		m.Wait[patch] = regrowth + 1
	}
	return ripen(m.Wait, m.Grown)
}

// ripen takes a tick off every patch's wait.
//
//shoal:kernel ripen
func ripenEach(wait []int32, grown []bool) {
	for i := range wait {
		wait[i] = max(wait[i]-1, 0)
		grown[i] = wait[i] == 0
	}
}
