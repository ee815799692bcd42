// Package cases has the corners of the kernel language that random programs do not reach.
package cases

import (
	"iter"

	"github.com/shoal/shoal/step"
)

type Vec struct{ X, Y float32 }

func (v Vec) Sum() float32          { return v.X + v.Y }
func (v *Vec) Add(k float32)        { v.X += k }
func (v Vec) Parts() (_, _ float32) { return v.X, v.Y }

type Agent struct {
	Vec
	N    int32
	_    int32
	Wide uint64
	Grid [3][2]float32
	Out  [8]float32
}

type summer interface{ Sum() float32 }

func sumOf[T summer](v T) float32 { return v.Sum() }

func addTo[T any, P interface {
	*T
	Add(float32)
}](v *T) {
	P(v).Add(2)
}

type Methods struct {
	*Vec
	Inner struct{ Vec }
}

//shoal:kernel
func (r Methods) Step(a *Agent, _ *step.Ctx) {
	bound, add := a.Sum, a.Add
	add(r.Sum() - r.Inner.Sum())
	a.Out[0], a.Out[1] = bound(), sumOf(a.Vec)
	addTo(&a.Vec)
	a.Out[2] = sumOf(a)
	a.Out[3] = min(difference(a.Parts()), 4)
	type same struct{ X, Y float32 }
	a.Out[4] = Vec(same(a.Vec)).Sum()
}

func difference(a, b float32) float32 { return a - b }

func counter(by float32) func() float32 {
	var n float32
	return func() float32 {
		n += by
		return n
	}
}

type Closures struct{}

//shoal:kernel
func (*Closures) Step(a *Agent, _ *step.Ctx) {
	next, other := counter(a.X), counter(1)
	for range a.N & 7 {
		a.Out[0] += next() * other()
	}
	var each [3]func() int
	var at [3]*int
	for i := 0; i < 3; i++ {
		each[i], at[i] = func() int { return i }, &i
	}
	*at[1] += int(a.N)
	a.Out[1] = float32(each[0]() + 10*each[1]() + 100*each[2]())
	holder := struct {
		p **float32
		f func(float32, float32) float32
	}{new(&a.Y), difference}
	**holder.p = holder.f(**holder.p, 3)
}

type Ranges struct {
	Table []float32
	Fixed [5]Vec
}

//shoal:kernel
func (r *Ranges) Step(a *Agent, _ *step.Ctx) {
	row := uint32(a.N) % 3
	for i, x := range a.Grid[row] { // The loop sees a copy.
		a.Grid[row][1-i] += x
	}
	for i, x := range &a.Grid[0] { // This one does not.
		a.Grid[0][1-i] += x
	}
	for i, x := range a.Grid[1][:] {
		a.Grid[1][1-i] -= x
	}
	var last int
	for last, a.Out[slot(a.N)] = range r.Table {
		if a.Out[0] > 5 {
			break
		}
	}
	for a.N = range a.N & 3 {
	}
	for i := range a.Wide & 3 {
		i += 2
		a.Wide += i
	}
	for _, v := range []Vec{a.Vec, 2: r.Fixed[row]} {
		a.Out[2] += v.X * float32(last)
	}
	a.Out[3] = spread(r.Table[row:]...) + spread() + spread(a.Grid[2][:]...)
}

func slot(n int32) int32 { return n & 1 }

func spread(values ...float32) (sum float32) {
	for _, v := range values {
		sum += v
	}
	return sum
}

// Order rests on the parts of Go's order of evaluation that its specification fixes.
type Order struct{ Table []int32 }

//shoal:kernel
func (r *Order) Step(a *Agent, c *step.Ctx) {
	i := a.N & 3
	i, a.Out[i] = 7, 1
	a.Out[c.IntN(4)] += c.Float32()
	a.Out[4+c.IntN(2)], a.Out[6] = c.Float32(), c.Float32()
	if a.N >= 0 && int(a.N) < len(r.Table) && r.Table[a.N] > 1 || c.Float32() < 0.5 {
		a.X = c.Float32()
	}
	switch n := c.IntN(4); n {
	case c.IntN(4), c.IntN(4):
		a.Y++
		fallthrough
	default:
		a.Y *= 2
		fallthrough
	case i - 6:
		a.Y -= 3
	}
	a.Vec = Vec{a.Y, a.X}
	a.Grid = [3][2]float32{a.Grid[1], a.Grid[2], a.Grid[0]}
	a.Out[7], a.Y = swapped(a.X, a.Y)
}

func swapped(x, y float32) (a, b float32) {
	a, b = x, y
	if x < y {
		return b, a
	}
	return
}

type State uint8

const (
	resting State = iota + 254
	moving
	third = 1.0 / 3
)

type Constants struct{}

//shoal:kernel
func (*Constants) Step(a *Agent, _ *step.Ctx) {
	n := uint(a.N) & 63
	var narrow int8 = 1 << n
	a.Wide = 1<<n + uint64(narrow) + 1.0<<n + uint64(len(a.Grid)*'a'+len("text"))
	a.X = a.X*third + 16777217
	a.Y = -(a.Y * 0) + -0.0
	a.N = int32(State(a.N)+moving) / int32(resting) % -1
}

func pairs(n int32) iter.Seq2[int32, int32] {
	return func(yield func(int32, int32) bool) {
		for i := range n {
			for j := range i {
				if !yield(i, j) {
					return
				}
			}
		}
	}
}

func find(n, product int32) (found int32) {
outer:
	for i := range pairs(n) {
		for k, j := range pairs(i + 1) {
			switch found++; {
			case k*j == product:
				return -found
			case j > 2:
				continue outer
			case k == 5:
				break outer
			}
		}
	}
	return found
}

type Iterators struct{}

//shoal:kernel
func (Iterators) Step(a *Agent, _ *step.Ctx) { a.N = find(a.N&7, int32(a.Wide&7)) }

// Endless never ends for some inputs, which its test must leave out.
type Endless struct{}

//shoal:kernel
func (*Endless) Step(a *Agent, _ *step.Ctx) {
	for a.X > 1 {
		a.X /= 2
	}
}

//shoal:kernel Collatz
func collatz(n []uint32, steps []int16) {
	for i, x := range n {
		for ; x != 1; steps[i]++ {
			if x%2 == 0 {
				x /= 2
			} else {
				x = 3*x + 1
			}
		}
	}
}
