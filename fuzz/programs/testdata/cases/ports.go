package cases

import (
	"github.com/shoal/shoal/deferred"
	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/step"
)

type Cell struct {
	X, Y, Z int32
	Level   float32
}

// Writers holds the ports that random programs leave out, and holds them in each way that the engine allows.
type Writers struct {
	messaging.ClaimOut
	Flat   *messaging.GridOut2D[float32]
	Nested struct{ cube messaging.GridOut3D[Cell] }
	Twins  [2]deferred.Births[Cell]
	Total  *step.Sum[float64]
}

//shoal:kernel
func (r *Writers) Step(a *Cell, c *step.Ctx) {
	r.Bid(c, uint64(a.X), a.Level)
	r.Flat.Emit(c, a.Level/a.Level, a.X, a.Y)
	if a.Z < 3 {
		r.Nested.cube.Emit(c, *a, a.X, a.Y, a.Z)
	}
	for i := range r.Twins {
		r.Twins[i].Add(c, Cell{Level: a.Level * c.Normal()})
	}
	r.Total.Add(c, float64(a.Level))
}

// Picky fails unless its test's set-up has made it valid.
type Picky struct{ Password int32 }

//shoal:kernel
func (r *Picky) Step(a *Cell, _ *step.Ctx) {
	if r.Password != 12345 || a.Z != 54321 {
		panic("not set up")
	}
	a.X += a.Y
}

type Password struct{ Value int32 }

//shoal:kernel PickyColumn
func pickyColumn(x []int32, p Password) {
	for i := range x {
		if x[i]++; p.Value != 12345 {
			panic("not set up")
		}
	}
}

type Passwords []int32

//shoal:kernel PickyRows
func pickyRows(x Passwords) {
	for i := range x {
		if x[i]++; x[i]>>8 != 12345 {
			panic("not set up")
		}
	}
}
