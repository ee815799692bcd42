package fuzz

import (
	"math"
	"math/rand/v2"

	"github.com/shoal/shoal/messaging"
)

// scene64 is float64 points in a box, with a search that looks at every one of them.
type scene64 struct {
	*rand.Rand
	dims     int
	spacing  float64
	lo, size [3]float64 // The points lie about here.
	wraps    [3]bool
	points   [][3]float64
}

type neighbour64 struct {
	row    int32
	offset [4]float64 // The last is the squared distance.
}

func newScene64(seed uint64, n int) *scene64 {
	s := &scene64{Rand: rand.New(rand.NewPCG(seed, 64))}
	s.dims, s.spacing = 2+s.IntN(2), pick(s.Rand, 1, 0.1, 1e-3, 1e-12, 1e12)
	for axis := range s.dims {
		s.lo[axis] = s.spacing * pick(s.Rand, 0, -3, 500_000.3, 4_649_776.22, -1e6)
		// In a vast box, float32 cannot tell neighbours apart even from its corner.
		s.size[axis] = s.spacing * pick(s.Rand, 1, 7, 12.3, 12.3, 1e6)
		s.wraps[axis] = s.IntN(3) == 0 && math.Abs(s.lo[axis]) <= 0x1p60
	}
	for range n {
		s.points = append(s.points, s.position())
	}
	return s
}

func (s *scene64) options() (options []messaging.Option64) {
	for axis, wraps := range s.wraps {
		if wraps {
			options = append(options, messaging.PeriodicAxis64(axis, s.lo[axis], s.size[axis]))
		}
	}
	return options
}

func (s *scene64) nudge(v float64) float64 {
	return pick(s.Rand, v, v, math.Nextafter(v, math.MaxFloat64), math.Nextafter(v, -math.MaxFloat64))
}

// position returns a point near one end or the middle of each axis, often on a lattice, and now and then far away.
func (s *scene64) position() (p [3]float64) {
	lattice := s.IntN(2) == 0
	for axis := range s.dims {
		steps := 8*s.Float64() - 4
		if lattice {
			steps = math.Round(steps)
		}
		p[axis] = s.nudge(s.lo[axis] + float64(pick(s.Rand, 0, 0, 0.5, 1, 1, -2)*s.size[axis]) + float64(steps*s.spacing))
		if s.IntN(300) == 0 {
			p[axis] = pick(s.Rand, 1e15, -1e25, 1e300, math.MaxFloat64, -math.MaxFloat64, 1e-300)
		}
	}
	return p
}

// radius often ends exactly on a point, or just short of it.
func (s *scene64) radius(at [3]float64) float64 {
	if near := s.near(at, 4*s.spacing); len(near) > 0 && s.IntN(2) == 0 {
		return max(s.nudge(math.Sqrt(near[s.IntN(len(near))].offset[3])), 0)
	}
	if s.IntN(20) == 0 {
		return pick(s.Rand, 1e-320, 1e6*s.spacing, 1e30, 1e200, math.MaxFloat64)
	}
	return s.spacing * pick(s.Rand, 0, 1, 2, 3*s.Float64())
}

func (s *scene64) wrap(axis int, v float64) float64 {
	lo, size := s.lo[axis], s.size[axis]
	if !s.wraps[axis] || v >= lo && v < lo+size {
		return v
	}
	if v -= float64(size * math.Floor((v-lo)/size)); v >= lo && v < lo+size {
		return v
	}
	return lo
}

func (s *scene64) offset(from, to [3]float64) (o [4]float64) {
	for axis := range s.dims {
		d := s.wrap(axis, to[axis]) - s.wrap(axis, from[axis])
		if s.wraps[axis] && math.Abs(d) > s.size[axis]/2 {
			d -= math.Copysign(s.size[axis], d)
		}
		o[axis], o[3] = d, o[3]+float64(d*d)
	}
	return o
}

// near returns what a query finds, by row.
func (s *scene64) near(at [3]float64, r float64) (found []neighbour64) {
	for row, p := range s.points {
		if o := s.offset(at, p); o[3] <= r*r {
			found = append(found, neighbour64{int32(row), o})
		}
	}
	return found
}

func (s *scene64) columns(points [][3]float64) (p messaging.Points64) {
	if s.dims == 2 {
		messaging.Gather2D64(&p, points, func(at *[3]float64) (x, y float64) { return at[0], at[1] })
	} else {
		messaging.Gather3D64(&p, points, func(at *[3]float64) (x, y, z float64) { return at[0], at[1], at[2] })
	}
	return p
}
