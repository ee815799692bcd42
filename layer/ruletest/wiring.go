package ruletest

import (
	"context"
	"math"
	"reflect"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/asm/shoalimpl"
	"github.com/shoal/shoal/deferred"
	"github.com/shoal/shoal/internal/executor"
	"github.com/shoal/shoal/internal/trial"
	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/step"
)

// Wiring attaches the ports of one type, each to a list of its own. The function that returns it has the type's name
// and type parameters, which is all that shoalgen knows of it.
type Wiring struct {
	port reflect.Type
	wire func(*filler) reflect.Value
}

func wiring[P any](wire func(*filler) P) Wiring {
	return Wiring{reflect.TypeFor[P](), func(f *filler) reflect.Value { return reflect.ValueOf(wire(f)) }}
}

// In wires a [messaging.In].
func In[M any]() Wiring {
	return wiring(func(f *filler) messaging.In[M] {
		l := messaging.NewBruteForce[M]()
		send(f, l.Out(), f.crowd(f.IntN(messages/2)), func(out *messaging.Out[M], c *step.Ctx) { out.Emit(c, message[M](f)) })
		return l.In()
	})
}

// Out wires a [messaging.Out].
func Out[M any]() Wiring {
	return wiring(func(*filler) messaging.Out[M] { return messaging.NewBruteForce[M]().Out() })
}

// In2D wires a [messaging.In2D].
func In2D[M any]() Wiring {
	return wiring(func(f *filler) messaging.In2D[M] {
		l := spatial(f, 2, messaging.NewSpatial2D[M], messaging.PeriodicAxis)
		send(f, l.Out(), f.crowd(messages), func(out *messaging.Out2D[M], c *step.Ctx) { out.Emit(c, message[M](f), f.place(), f.place()) })
		return l.In()
	})
}

// Out2D wires a [messaging.Out2D].
func Out2D[M any]() Wiring {
	return wiring(func(f *filler) messaging.Out2D[M] {
		return spatial(f, 2, messaging.NewSpatial2D[M], messaging.PeriodicAxis).Out()
	})
}

// In3D wires a [messaging.In3D].
func In3D[M any]() Wiring {
	return wiring(func(f *filler) messaging.In3D[M] {
		l := spatial(f, 3, messaging.NewSpatial3D[M], messaging.PeriodicAxis)
		send(f, l.Out(), f.crowd(2*messages), func(out *messaging.Out3D[M], c *step.Ctx) {
			out.Emit(c, message[M](f), f.place(), f.place(), f.place())
		})
		return l.In()
	})
}

// Out3D wires a [messaging.Out3D].
func Out3D[M any]() Wiring {
	return wiring(func(f *filler) messaging.Out3D[M] {
		return spatial(f, 3, messaging.NewSpatial3D[M], messaging.PeriodicAxis).Out()
	})
}

// GridIn2D wires a [messaging.GridIn2D].
func GridIn2D[M any]() Wiring {
	return wiring(func(f *filler) messaging.GridIn2D[M] {
		size := f.gridSize(2)
		l := grid2D[M](f, size)
		f.someCells(size, func(x, y, _ int32) { l.Output(message[M](f), x, y) })
		return l.In()
	})
}

// GridOut2D wires a [messaging.GridOut2D].
func GridOut2D[M any]() Wiring {
	return wiring(func(f *filler) messaging.GridOut2D[M] { return grid2D[M](f, f.gridSize(2)).Out() })
}

// GridIn3D wires a [messaging.GridIn3D].
func GridIn3D[M any]() Wiring {
	return wiring(func(f *filler) messaging.GridIn3D[M] {
		size := f.gridSize(3)
		l := grid3D[M](f, size)
		f.someCells(size, func(x, y, z int32) { l.Output(message[M](f), x, y, z) })
		return l.In()
	})
}

// GridOut3D wires a [messaging.GridOut3D].
func GridOut3D[M any]() Wiring {
	return wiring(func(f *filler) messaging.GridOut3D[M] { return grid3D[M](f, f.gridSize(3)).Out() })
}

// BucketIn wires a [messaging.BucketIn].
func BucketIn[M any]() Wiring {
	return wiring(func(f *filler) messaging.BucketIn[M] {
		l, key := messaging.NewBuckets[M](), f.keys()
		send(f, l.Out(), messages, func(out *messaging.BucketOut[M], c *step.Ctx) { out.Emit(c, message[M](f), key(c)) })
		return l.In()
	})
}

// BucketOut wires a [messaging.BucketOut].
func BucketOut[M any]() Wiring {
	return wiring(func(*filler) messaging.BucketOut[M] { return messaging.NewBuckets[M]().Out() })
}

// ClaimIn wires a [messaging.ClaimIn].
func ClaimIn() Wiring {
	return wiring(func(f *filler) messaging.ClaimIn {
		l, key := messaging.NewClaims(), f.keys()
		send(f, l.Out(), messages, func(out *messaging.ClaimOut, c *step.Ctx) { out.Bid(c, key(c), f.Float32()) })
		return l.In()
	})
}

// ClaimOut wires a [messaging.ClaimOut].
func ClaimOut() Wiring {
	return wiring(func(*filler) messaging.ClaimOut { return messaging.NewClaims().Out() })
}

// Births wires a [deferred.Births].
func Births[B any]() Wiring {
	return wiring(func(*filler) deferred.Births[B] { return deferred.Into(agents.New[B]()) })
}

// Sum wires a [step.Sum].
func Sum[T int64 | float64]() Wiring { return ready[step.Sum[T]]() }

// Min wires a [step.Min].
func Min[T step.Ordered]() Wiring { return ready[step.Min[T]]() }

// Max wires a [step.Max].
func Max[T step.Ordered]() Wiring { return ready[step.Max[T]]() }

// ready is the wiring of a port whose zero value is ready for use.
func ready[P any]() Wiring { return wiring(func(*filler) (port P) { return port }) }

const (
	messages = 48
	// box is the side of the space in which ordinary floats lie.
	box = trial.Extent / 2
	// depth keeps a 3D neighbourhood of an ordinary radius cheap.
	depth = 3
)

func (f *filler) crowd(usual int) int {
	if f.Crowded {
		return shoalimpl.MaxHits + 200
	}
	if f.Sparse {
		return 1 + f.IntN(4)
	}
	return usual
}

func message[M any](f *filler) (m M) {
	trial.Numbers(reflect.ValueOf(&m).Elem(), f.Row)
	return m
}

// keys returns a source of keys that agents will ask for. Their spread decides how a list stores them, so it varies.
func (f *filler) keys() func(*step.Ctx) uint64 {
	if f.InOrder {
		var sent uint64
		return func(*step.Ctx) uint64 { sent++; return sent - 1 }
	}
	mask := [...]uint64{1<<6 - 1, 1<<32 - 1, 1<<64 - 1}[f.IntN(3)]
	base := [...]uint64{0, 0, f.Uint64()}[f.IntN(3)]
	return func(c *step.Ctx) uint64 { return base&^mask | mask&[...]uint64{c.ID(), message[uint64](f)}[f.IntN(2)] }
}

// place returns a coordinate in the box. Round ones put messages exactly at a radius, and at half a period.
func (f *filler) place() float32 {
	switch {
	case f.Crowded && f.IntN(32) != 0:
		return f.Float32()
	case f.Sparse:
		return f.acrossSeam()
	case f.IntN(2) == 0:
		return float32(f.IntN(2*box)) / 2
	}
	return box * f.Float32()
}

// acrossSeam returns zero, or a coordinate at which an offset from zero starts to wrap.
func (f *filler) acrossSeam() float32 {
	if len(f.halves) == 0 || f.IntN(3) != 0 {
		return 0
	}
	half := f.halves[f.IntN(len(f.halves))]
	return [...]float32{half, math.Nextafter32(half, box)}[f.IntN(2)]
}

func spatial[L, O any, F float32 | float64](f *filler, dims int, newList func(F, ...O) (L, error), wrap func(int, F, F) O) L {
	var options []O
	periodic := f.IntN(3) != 0
	for axis := range dims {
		if periodic && f.IntN(8) != 0 {
			options = append(options, wrap(axis, 0, F(box-axis)))
			f.halves = append(f.halves, float32(box-axis)/2)
		}
	}
	l, err := newList(F(1+f.IntN(4)), options...)
	f.check(err)
	return l
}

// gridSize varies each side, since a power of two hides an overflow on the way to a remainder.
func (f *filler) gridSize(dims int) [3]int {
	size := [3]int{trial.Extent + f.IntN(4), trial.Extent + f.IntN(4), depth}
	switch {
	case f.InOrder:
		size[0] = trial.Wide
	case f.Small:
		size = [3]int{1 + f.IntN(4), 1 + f.IntN(4), 1 + f.IntN(4)}
	}
	if dims == 2 {
		size[2] = 1
	}
	return size
}

// someCells visits three quarters of a grid.
func (f *filler) someCells(size [3]int, visit func(x, y, z int32)) {
	for cell := range size[0] * size[1] * size[2] {
		if f.IntN(4) != 0 {
			visit(int32(cell%size[0]), int32(cell/size[0]%size[1]), int32(cell/(size[0]*size[1])))
		}
	}
}

func grid2D[M any](f *filler, size [3]int) *messaging.Grid2D[M] {
	l, err := messaging.NewGrid2D[M](size[0], size[1], f.wrapping()&^messaging.WrapZ)
	f.check(err)
	return l
}

func grid3D[M any](f *filler, size [3]int) *messaging.Grid3D[M] {
	l, err := messaging.NewGrid3D[M](size[0], size[1], size[2], f.wrapping())
	f.check(err)
	return l
}

func (f *filler) wrapping() messaging.Wrapping {
	return messaging.Wrapping(f.Uint32()|f.Uint32()) & messaging.WrapAll
}

func (f *filler) check(err error) {
	if err != nil {
		f.tb.Fatalf("wiring the rule: %v", err)
	}
}

// sender is the rule that fills a list.
type sender[P any] struct {
	port P
	emit func(*P, *step.Ctx)
}

func (s *sender[P]) Step(_ *struct{}, c *step.Ctx) { s.emit(&s.port, c) }

// send writes through a port as the first n agents under test, so that they meet their own messages.
func send[P any](f *filler, port P, n int, emit func(*P, *step.Ctx)) {
	executor, err := executor.New(&sender[P]{port, emit}, executor.Options{})
	f.check(err)
	scope := step.Scope{Population: population}
	if f.Empty {
		n = 0
	}
	for row := range n {
		scope.IDs = append(scope.IDs, idOf(row))
	}
	_, err = executor.Run(context.Background(), &scope, nil)
	f.check(err)
}
