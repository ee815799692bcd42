package cases

import (
	"github.com/shoal/shoal/kernels"
	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/step"
)

type Crowded struct {
	X, Y   float32
	Values [40]float32
	Flags  [12]bool
}

// FortyLive carries 40 numbers and 12 masks through a neighbour loop: more of each than any CPU has registers for.
type FortyLive struct{ Near messaging.In2D[float32] }

//shoal:kernel
func (r *FortyLive) Step(a *Crowded, c *step.Ctx) {
	v, flags := a.Values, a.Flags
	for m, at := range r.Near.Near(a.X, a.Y, 2) {
		for i := range 20 {
			v[i], v[i+20] = v[i+20]*0.5+at.DX, v[(i+7)%20]-*m
		}
		for i := range flags {
			flags[i] = flags[i] != (v[3*i] < at.DY)
		}
		if flags[0] {
			v[39] = kernels.Tanh(v[0] + c.Float32())
		}
	}
	a.Values, a.Flags = v, flags
}
