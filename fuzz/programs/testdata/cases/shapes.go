package cases

import (
	"math"

	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/step"
)

// These kernels have the shapes that the compiler treats specially.

type Grazer struct {
	X, Y, Fat float64
	Kind      int
	Start     uint8
}

// NearestFew sorts by insertion into a local array.
type NearestFew struct{ Herd messaging.In2D[float64] }

//shoal:kernel
func (r *NearestFew) Step(a *Grazer, _ *step.Ctx) {
	var best [4]struct {
		d2  float32
		fat float64
	}
	n := 0
	for fat, at := range r.Herd.Near(float32(a.Start%8), float32(a.Start/32), 2) {
		if n == len(best) && at.D2 >= best[n-1].d2 {
			continue
		}
		n = min(n+1, len(best))
		i := n - 1
		for ; i > 0 && best[i-1].d2 > at.D2; i-- {
			best[i] = best[i-1]
		}
		best[i].d2, best[i].fat = at.D2, *fat
	}
	for i := range n {
		a.Fat = a.Fat/2 + best[i].fat
	}
	a.Kind = n
}

// OffTheArray has loops whose variable starts or ends outside the array that it indexes.
type OffTheArray struct{ Limit uint8 }

//shoal:kernel
func (r *OffTheArray) Step(a *Grazer, _ *step.Ctx) {
	levels := [5]float64{a.X, a.Y, 1, 2, 3}
	for i := int(a.Start%9) - 2; i < int(r.Limit%9); i++ {
		if a.Kind += i; i >= 0 && i < len(levels) {
			levels[i] += a.Fat
		}
	}
	i := int(a.Start % 5)
	for ; i >= 0; i-- {
		if a.Fat += levels[i]; a.Fat > 3 {
			break
		}
	}
	// The low half of this index is in range when its high half is not.
	for wide := int64(a.Start&1)<<32 + 3; uint32(wide) < 5; wide++ {
		a.X += levels[uint32(wide)]
	}
	for last := a.Kind & 3; last < int(a.Start/50); last++ { // It fails for a few.
		a.Y += levels[last+1]
	}
	a.Kind += i
}

// Affinity reads small tables at a lane's index, and at the message's.
type Affinity struct {
	Herd   messaging.In[uint8]
	Square [3][4]float64
	Flat   []int16
}

//shoal:kernel
func (r *Affinity) Step(a *Grazer, _ *step.Ctx) {
	for kind := range r.Herd.All() {
		a.Fat += r.Square[a.Start%3][*kind&3]
		if at := int(a.Start) + int(*kind&1); at < len(r.Flat) {
			a.Kind += int(r.Flat[at])
		}
	}
}

// WidePush does heavy work in float64 on a pair's distance alone.
type WidePush struct{ Herd messaging.In2D[uint8] }

//shoal:kernel
func (r *WidePush) Step(a *Grazer, _ *step.Ctx) {
	for _, at := range r.Herd.Near(float32(a.Start%8), float32(a.Start/32), 2) {
		d := math.Sqrt(float64(at.D2) + 1)
		a.X += 1 / (d + 2/(d+3/(d+5/(d+7/d))))
	}
}

//shoal:kernel Stencil
//shoal:table old
//shoal:table kinds
func stencil(next []float64, old []float64, kinds []int8, width uint8, skip int64) {
	for i := range next {
		at := i + int(width&3)
		next[i] = old[at] + old[at+1] + float64(kinds[i+int(skip%2*(skip%2))])
	}
}

//shoal:kernel Remainders
func remainders(x, y, quotient []int, small []int32) {
	for i := range x {
		if y[i] != 0 && small[i] != 0 {
			quotient[i] = x[i]/y[i] + int(small[i])/y[i] + x[i]/int(small[i])
			x[i], y[i] = x[i]%y[i]+x[i]%int(small[i]), int(small[i])%y[i]
		}
	}
}
