package cases

import (
	"math"

	"github.com/shoal/shoal/kernels"
	"github.com/shoal/shoal/step"
)

// Each operand of a fused product is in turn constant, shared, needed again, and carried round a loop.
//
//shoal:kernel Fused
func fused(x, y []float32, u, v []float64, k float32) {
	for i := range x {
		a, b, c, d := x[i], y[i], u[i], v[i]
		for range 20 {
			a = kernels.FMA(a, k, kernels.FMA(b+1, a, 2)) - kernels.FMA(3, b, a)
			c = math.FMA(c*0.5, d, math.FMA(d, d, d)) + math.FMA(float64(k), 0.1, c)
		}
		x[i], u[i] = a+kernels.FMA(1+0x1p-23, 1-0x1p-23, -1), c+math.FMA(0.1, 10, -1)
	}
}

//shoal:kernel WideGrowth
func wideGrowth(a, b, c, d, x, y []float64) {
	for i := range x {
		a[i], b[i], c[i], d[i] = math.Exp(x[i]), math.Log(x[i]), math.Tanh(x[i]), math.Pow(x[i], y[i])
	}
}

//shoal:kernel NarrowGrowth
func narrowGrowth(a, b, c, d, x, y []float32) {
	for i := range x {
		a[i] = float32(math.Exp(float64(x[i])))
		b[i] = float32(math.Log(float64(x[i])))
		c[i] = float32(math.Tanh(float64(x[i])))
		d[i] = float32(math.Pow(float64(x[i]), float64(y[i])))
	}
}

//shoal:kernel WideAngles
func wideAngles(a, b, c, d, x, y []float64) {
	for i := range x {
		a[i], b[i], c[i], d[i] = math.Sin(x[i]), math.Cos(x[i]), math.Tan(x[i]), math.Round(x[i])
	}
}

//shoal:kernel NarrowAngles
func narrowAngles(a, b, c, d, x, y []float32) {
	for i := range x {
		a[i] = float32(math.Sin(float64(x[i])))
		b[i] = float32(math.Cos(float64(x[i])))
		c[i] = float32(math.Tan(float64(x[i])))
		d[i] = float32(math.Round(float64(x[i])))
	}
}

//shoal:kernel WideArcs
func wideArcs(a, b, c, d, x, y []float64) {
	for i := range x {
		a[i], b[i], c[i], d[i] = math.Asin(x[i]), math.Acos(x[i]), math.Atan(x[i]), math.Atan2(x[i], y[i])
	}
}

//shoal:kernel NarrowArcs
func narrowArcs(a, b, c, d, x, y []float32) {
	for i := range x {
		a[i] = float32(math.Asin(float64(x[i])))
		b[i] = float32(math.Acos(float64(x[i])))
		c[i] = float32(math.Atan(float64(x[i])))
		d[i] = float32(math.Atan2(float64(x[i]), float64(y[i])))
	}
}

//shoal:kernel WidePairs
func widePairs(a, b, c, d, x, y []float64) {
	for i := range x {
		a[i], b[i], c[i], d[i] = math.Hypot(x[i], y[i]), math.Mod(x[i], y[i]), math.Min(x[i], y[i]), math.Max(x[i], y[i])
	}
}

//shoal:kernel NarrowPairs
func narrowPairs(a, b, c, d, x, y []float32) {
	for i := range x {
		a[i] = float32(math.Hypot(float64(x[i]), float64(y[i])))
		b[i] = float32(math.Mod(float64(x[i]), float64(y[i])))
		c[i] = float32(math.Min(float64(x[i]), float64(y[i])))
		d[i] = float32(math.Max(float64(x[i]), float64(y[i])))
	}
}

type Metres float32

type Heading struct{ Angle Metres }

func (h Heading) Unit() (x, y Metres) {
	return Metres(math.Cos(float64(h.Angle))), Metres((math.Sin)((float64(h.Angle))))
}

type Walker struct {
	Heading
	X, Y Metres
	Wide float64
}

func applied[T ~float32 | ~float64](f func(float64) float64, x T) T { return T(f(float64(x))) }

// Substituted reaches package math through a promoted method, a func value, a generic function and a closure, and its
// variables have the names of packages that its test imports.
type Substituted struct {
	Rate  float32
	Total step.Sum[float64]
}

//shoal:kernel
func (r *Substituted) Step(a *Walker, c *step.Ctx) {
	kernels, testing := a.Unit()
	ruletest := Heading{Angle: kernels}
	decay := func() float32 { return float32(math.Exp(float64(-r.Rate * float32(math.Log(float64(c.Float32())))))) }
	a.X, a.Y = applied(math.Tanh, ruletest.Angle), testing*Metres(decay())
	a.Wide = math.Pow(a.Wide, 2) + float64(float32(math.Pow(float64(a.X), 1.5))+float32(math.Hypot(0.1, float64(a.Y))))
	r.Total.Add(c, math.Atan(a.Wide))
}

func unitOf[T interface{ Unit() (x, y Metres) }](t T) Metres {
	x, y := t.Unit()
	return x + y
}

// Constrained and constrainedColumn reach it through a type parameter, so their twins are their references.
type Constrained struct{}

//shoal:kernel
func (*Constrained) Step(a *Walker, _ *step.Ctx) { a.X = unitOf(a.Heading) }

//shoal:kernel ConstrainedColumn
func constrainedColumn(x []Metres) {
	for i := range x {
		x[i] = unitOf(Heading{x[i]})
	}
}
