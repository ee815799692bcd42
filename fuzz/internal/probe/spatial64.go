package probe

import (
	"math"

	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/step"
)

// Asker64 sends its row from one position, and asks around another.
type Asker64 struct {
	Row          int32
	From, Around [3]float64
	R            float64
	Near, Others Digest
}

// AddOffset extends the sequence with a message, and the bits of its offset and squared distance.
func (d *Digest) AddOffset(row int32, offset [4]float64) {
	d.Add(row)
	for _, v := range offset {
		d.Add(int32(math.Float64bits(v)))
		d.Add(int32(math.Float64bits(v) >> 32))
	}
}

// Write2D64 writes a list.
type Write2D64 struct{ To messaging.Out2D64[int32] }

// Step implements [step.Rule].
//
//shoal:kernel
func (r *Write2D64) Step(a *Asker64, c *step.Ctx) { r.To.Emit(c, a.Row, a.From[0], a.From[1]) }

// Read2D64 reads a list.
type Read2D64 struct{ From messaging.In2D64[int32] }

// Step implements [step.Rule].
//
//shoal:kernel
func (r *Read2D64) Step(a *Asker64, c *step.Ctx) {
	for row, at := range r.From.Near(a.Around[0], a.Around[1], a.R) {
		a.Near.AddOffset(*row, [4]float64{at.DX, at.DY, 0, at.D2})
	}
	for row := range r.From.Others(c, a.Around[0], a.Around[1], a.R) {
		a.Others.Add(*row)
	}
}

// Write3D64 writes a list.
type Write3D64 struct{ To messaging.Out3D64[int32] }

// Step implements [step.Rule].
//
//shoal:kernel
func (r *Write3D64) Step(a *Asker64, c *step.Ctx) {
	r.To.Emit(c, a.Row, a.From[0], a.From[1], a.From[2])
}

// Read3D64 reads a list.
type Read3D64 struct{ From messaging.In3D64[int32] }

// Step implements [step.Rule].
//
//shoal:kernel
func (r *Read3D64) Step(a *Asker64, c *step.Ctx) {
	for row, at := range r.From.Near(a.Around[0], a.Around[1], a.Around[2], a.R) {
		a.Near.AddOffset(*row, [4]float64{at.DX, at.DY, at.DZ, at.D2})
	}
	for row := range r.From.Others(c, a.Around[0], a.Around[1], a.Around[2], a.R) {
		a.Others.Add(*row)
	}
}
