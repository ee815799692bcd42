package probe

import (
	"math"

	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/step"
)

// Toucher sends its row from one ball, and asks for those that touch another.
type Toucher struct {
	Row          int32
	From, Around [3]float32
	Radius, R    float32
	Near, Others Digest
	First        int32 // One more than the first row found, by a loop that breaks.
}

// AddFloats extends the sequence with a message, and the bits of some numbers.
func (d *Digest) AddFloats(row int32, values [5]float32) {
	d.Add(row)
	for _, v := range values {
		d.Add(int32(math.Float32bits(v)))
	}
}

// WriteSized2D writes a list.
type WriteSized2D struct{ To messaging.SizedOut2D[int32] }

// Step implements [step.Rule].
//
//shoal:kernel
func (r *WriteSized2D) Step(a *Toucher, c *step.Ctx) {
	r.To.Emit(c, a.Row, a.From[0], a.From[1], a.Radius)
}

// ReadSized2D reads a list.
type ReadSized2D struct{ From messaging.SizedIn2D[int32] }

// Step implements [step.Rule].
//
//shoal:kernel
func (r *ReadSized2D) Step(a *Toucher, c *step.Ctx) {
	for row, at := range r.From.Near(a.Around[0], a.Around[1], a.R) {
		a.Near.AddFloats(*row, [5]float32{at.DX, at.DY, 0, at.D2, at.Radius})
	}
	for row, at := range r.From.Others(c, a.Around[0], a.Around[1], a.R) {
		a.Others.AddFloats(*row, [5]float32{at.DX, at.DY, 0, at.D2, at.Radius})
	}
	for row := range r.From.Near(a.Around[0], a.Around[1], a.R) {
		a.First = *row + 1
		break
	}
}

// WriteSized3D writes a list.
type WriteSized3D struct{ To messaging.SizedOut3D[int32] }

// Step implements [step.Rule].
//
//shoal:kernel
func (r *WriteSized3D) Step(a *Toucher, c *step.Ctx) {
	r.To.Emit(c, a.Row, a.From[0], a.From[1], a.From[2], a.Radius)
}

// ReadSized3D reads a list.
type ReadSized3D struct{ From messaging.SizedIn3D[int32] }

// Step implements [step.Rule].
//
//shoal:kernel
func (r *ReadSized3D) Step(a *Toucher, c *step.Ctx) {
	for row, at := range r.From.Near(a.Around[0], a.Around[1], a.Around[2], a.R) {
		if a.Near.AddFloats(*row, [5]float32{at.DX, at.DY, at.DZ, at.D2, at.Radius}); a.First == 0 {
			a.First = *row + 1
		}
	}
	for row, at := range r.From.Others(c, a.Around[0], a.Around[1], a.Around[2], a.R) {
		a.Others.AddFloats(*row, [5]float32{at.DX, at.DY, at.DZ, at.D2, at.Radius})
	}
}
