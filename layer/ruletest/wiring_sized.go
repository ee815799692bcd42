package ruletest

import (
	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/step"
)

// SizedIn2D wires a [messaging.SizedIn2D].
func SizedIn2D[M any]() Wiring {
	return wiring(func(f *filler) messaging.SizedIn2D[M] {
		l := spatial(f, 2, messaging.NewSized2D[M], messaging.PeriodicAxis)
		send(f, l.Out(), f.crowd(messages), func(out *messaging.SizedOut2D[M], c *step.Ctx) {
			out.Emit(c, message[M](f), f.place(), f.place(), f.radius())
		})
		return l.In()
	})
}

// SizedOut2D wires a [messaging.SizedOut2D].
func SizedOut2D[M any]() Wiring {
	return wiring(func(f *filler) messaging.SizedOut2D[M] {
		return spatial(f, 2, messaging.NewSized2D[M], messaging.PeriodicAxis).Out()
	})
}

// SizedIn3D wires a [messaging.SizedIn3D].
func SizedIn3D[M any]() Wiring {
	return wiring(func(f *filler) messaging.SizedIn3D[M] {
		l := spatial(f, 3, messaging.NewSized3D[M], messaging.PeriodicAxis)
		send(f, l.Out(), f.crowd(2*messages), func(out *messaging.SizedOut3D[M], c *step.Ctx) {
			out.Emit(c, message[M](f), f.place(), f.place(), f.place(), f.radius())
		})
		return l.In()
	})
}

// SizedOut3D wires a [messaging.SizedOut3D].
func SizedOut3D[M any]() Wiring {
	return wiring(func(f *filler) messaging.SizedOut3D[M] {
		return spatial(f, 3, messaging.NewSized3D[M], messaging.PeriodicAxis).Out()
	})
}

// radius returns that of a message. A few are wide, so that the list holds them apart.
func (f *filler) radius() float32 {
	if f.IntN(8) == 0 {
		return f.place()
	}
	return float32(f.IntN(3)) / 2
}
