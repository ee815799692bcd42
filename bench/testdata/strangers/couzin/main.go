// A school in three dimensions, with zones of repulsion, orientation and attraction, a blind angle and a limited turn.
// The model is that of Couzin, Krause, James, Ruxton and Franks (2002), without its noise.
package main

//go:generate go tool shoalgen

import (
	"math"

	"github.com/shoal/shoal/kernels"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/step"
	"workloads/race"
)

type Vec3 struct{ X, Y, Z float64 }

func (a Vec3) Add(b Vec3) Vec3      { return Vec3{a.X + b.X, a.Y + b.Y, a.Z + b.Z} }
func (a Vec3) Scale(k float64) Vec3 { return Vec3{a.X * k, a.Y * k, a.Z * k} }
func (a Vec3) Dot(b Vec3) float64   { return a.X*b.X + a.Y*b.Y + a.Z*b.Z }
func (a Vec3) Norm() float64        { return math.Sqrt(a.Dot(a)) }

func (a Vec3) Unit() Vec3 {
	if n := a.Norm(); n > 0 {
		return a.Scale(1 / n)
	}
	return a
}

func (a Vec3) float32s() (x, y, z float32) { return float32(a.X), float32(a.Y), float32(a.Z) }

func sin(x float64) float64 { return float64(kernels.Sin(float32(x))) }

func acos(x float64) float64 { return float64(kernels.Atan2(float32(math.Sqrt(1-x*x)), float32(x))) }

// turn rotates one unit vector towards another, by no more than limit.
func turn(from, to Vec3, limit float64) Vec3 {
	angle := acos(max(-1, min(1, from.Dot(to))))
	if angle <= limit {
		return to
	}
	return from.Scale(sin(angle - limit)).Add(to.Scale(sin(limit))).Unit()
}

type Fish struct{ Pos, Dir Vec3 }

type Show struct{ To messaging.Out3D[Fish] }

//shoal:kernel
func (r *Show) Step(f *Fish, c *step.Ctx) {
	x, y, z := f.Pos.float32s()
	r.To.Emit(c, *f, x, y, z)
}

type Swim struct {
	School                             messaging.In3D[Fish]
	Repulsion, Orientation, Attraction float64 // The outer radius of each zone.
	CosSight                           float64 // The cosine of half the field of perception.
	TurnRate, Speed, Dt                float64
}

//shoal:kernel
func (r *Swim) Step(f *Fish, c *step.Ctx) {
	var away, along, towards Vec3
	var nr, no, na int
	x, y, z := f.Pos.float32s()
	for other := range r.School.Others(c, x, y, z, float32(r.Attraction)) {
		offset := other.Pos.Add(f.Pos.Scale(-1))
		d, bearing := offset.Norm(), offset.Unit()
		switch {
		case d < r.Repulsion:
			away = away.Add(bearing.Scale(-1))
			nr++
		case bearing.Dot(f.Dir) < r.CosSight:
			// It is in the blind volume.
		case d < r.Orientation:
			along = along.Add(other.Dir)
			no++
		default:
			towards = towards.Add(bearing)
			na++
		}
	}
	want := f.Dir
	switch {
	case nr > 0:
		want = away
	case no > 0 && na > 0:
		want = along.Unit().Add(towards.Unit()).Scale(0.5)
	case no > 0:
		want = along
	case na > 0:
		want = towards
	}
	f.Dir = turn(f.Dir, want.Unit(), r.TurnRate*r.Dt)
	f.Pos = f.Pos.Add(f.Dir.Scale(r.Speed * r.Dt))
}

func main() {
	const degree, density = math.Pi / 180, 0.04
	side := math.Cbrt(float64(race.Size()) / density)
	sim, fish := race.Start(func(i int) Fish {
		u := func(k int) float64 { return float64(race.Uniform(i, k)) }
		return Fish{Vec3{u(0), u(1), u(2)}.Scale(side), Vec3{u(3) - 0.25, u(4) - 0.5, u(5) - 0.5}.Unit()}
	})
	school := race.Must(messaging.NewSpatial3D[Fish](6))
	sim.Add("show", layer.Each(fish, &Show{To: school.Out()}))
	sim.Add("swim", layer.Each(fish, &Swim{
		School: school.In(), Repulsion: 1, Orientation: 4, Attraction: 6,
		CosSight: math.Cos(135 * degree), TurnRate: 40 * degree, Speed: 3, Dt: 0.1,
	}))
	race.Run(sim, fish, func(f Fish) float64 { return f.Dir.X })
}
