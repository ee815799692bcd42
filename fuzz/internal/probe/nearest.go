package probe

import (
	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/step"
)

// Seeker sends its row from one position, perhaps twice, and asks for the K nearest to another.
type Seeker struct {
	Row             int32
	From, Around    [3]float32
	Twice           bool
	R               float32
	K               int
	Nearest, Others Digest
}

// WriteTwice2D writes a list.
type WriteTwice2D struct{ To, Again messaging.Out2D[int32] }

// Step implements [step.Rule].
//
//shoal:kernel
func (r *WriteTwice2D) Step(a *Seeker, c *step.Ctx) {
	if r.To.Emit(c, a.Row, a.From[0], a.From[1]); a.Twice {
		r.Again.Emit(c, a.Row, a.From[0], a.From[1])
	}
}

// Seek2D reads a list.
type Seek2D struct{ From messaging.In2D[int32] }

// Step implements [step.Rule].
//
//shoal:kernel
func (r *Seek2D) Step(a *Seeker, c *step.Ctx) {
	for row, at := range r.From.Nearest(a.Around[0], a.Around[1], a.R, a.K) {
		a.Nearest.AddFloats(*row, [5]float32{at.DX, at.DY, 0, at.D2})
	}
	for row, at := range r.From.NearestOthers(c, a.Around[0], a.Around[1], a.R, a.K) {
		if a.Others.AddFloats(*row, [5]float32{at.DX, at.DY, 0, at.D2}); *row%16 == 0 {
			break
		}
	}
}

// WriteTwice3D writes a list.
type WriteTwice3D struct{ To, Again messaging.Out3D[int32] }

// Step implements [step.Rule].
//
//shoal:kernel
func (r *WriteTwice3D) Step(a *Seeker, c *step.Ctx) {
	if r.To.Emit(c, a.Row, a.From[0], a.From[1], a.From[2]); a.Twice {
		r.Again.Emit(c, a.Row, a.From[0], a.From[1], a.From[2])
	}
}

// Seek3D reads a list.
type Seek3D struct{ From messaging.In3D[int32] }

// Step implements [step.Rule].
//
//shoal:kernel
func (r *Seek3D) Step(a *Seeker, c *step.Ctx) {
	for row, at := range r.From.Nearest(a.Around[0], a.Around[1], a.Around[2], a.R, a.K) {
		a.Nearest.AddFloats(*row, [5]float32{at.DX, at.DY, at.DZ, at.D2})
	}
	for row, at := range r.From.NearestOthers(c, a.Around[0], a.Around[1], a.Around[2], a.R, a.K) {
		if a.Others.AddFloats(*row, [5]float32{at.DX, at.DY, at.DZ, at.D2}); *row%16 == 0 {
			break
		}
	}
}
