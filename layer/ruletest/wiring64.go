package ruletest

import (
	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/step"
)

// In2D64 wires a [messaging.In2D64].
func In2D64[M any]() Wiring {
	return wiring(func(f *filler) messaging.In2D64[M] {
		l := spatial(f, 2, messaging.NewSpatial2D64[M], messaging.PeriodicAxis64)
		send(f, l.Out(), f.crowd(messages), func(out *messaging.Out2D64[M], c *step.Ctx) {
			out.Emit(c, message[M](f), float64(f.place()), float64(f.place()))
		})
		return l.In()
	})
}

// Out2D64 wires a [messaging.Out2D64].
func Out2D64[M any]() Wiring {
	return wiring(func(f *filler) messaging.Out2D64[M] {
		return spatial(f, 2, messaging.NewSpatial2D64[M], messaging.PeriodicAxis64).Out()
	})
}

// In3D64 wires a [messaging.In3D64].
func In3D64[M any]() Wiring {
	return wiring(func(f *filler) messaging.In3D64[M] {
		l := spatial(f, 3, messaging.NewSpatial3D64[M], messaging.PeriodicAxis64)
		send(f, l.Out(), f.crowd(2*messages), func(out *messaging.Out3D64[M], c *step.Ctx) {
			out.Emit(c, message[M](f), float64(f.place()), float64(f.place()), float64(f.place()))
		})
		return l.In()
	})
}

// Out3D64 wires a [messaging.Out3D64].
func Out3D64[M any]() Wiring {
	return wiring(func(f *filler) messaging.Out3D64[M] {
		return spatial(f, 3, messaging.NewSpatial3D64[M], messaging.PeriodicAxis64).Out()
	})
}
