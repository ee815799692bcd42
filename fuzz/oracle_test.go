package fuzz

import (
	"math"
	"math/big"
	"math/rand/v2"

	"github.com/shoal/shoal/messaging"
)

// oracle answers queries by trying every point, straight from the definition of a neighbour. It shares no code with the
// index. In 2D every z is zero.
type oracle struct {
	dims     int
	radius   float32
	lo, size [3]float32 // The periodic box; size is 0 on an open axis.
	points   [][3]float32
	wrapped  [][3]float32
	radii    []float32 // Nil unless the points have their own.
}

// neighbour is a point that a query finds.
type neighbour struct {
	Row    int32
	Offset [3]float32
	D2     float32
}

func (o *oracle) options() (options []messaging.Option) {
	for axis, size := range o.size {
		if size != 0 {
			options = append(options, messaging.PeriodicAxis(axis, o.lo[axis], size))
		}
	}
	return options
}

func (o *oracle) add(p [3]float32) {
	o.points, o.wrapped = append(o.points, p), append(o.wrapped, o.wrap(p))
}

// wrap takes a position into the box in exact arithmetic, and rounds once.
func (o *oracle) wrap(p [3]float32) [3]float32 {
	exact := func(v float32) *big.Rat { return new(big.Rat).SetFloat64(float64(v)) }
	for axis, v := range p {
		if o.size[axis] == 0 {
			continue
		}
		lo, size, at := exact(o.lo[axis]), exact(o.size[axis]), exact(v)
		turns := new(big.Rat).Sub(at, lo)
		turns.Quo(turns, size).SetInt(new(big.Int).Div(turns.Num(), turns.Denom()))
		if turns.Sign() == 0 {
			continue
		}
		p[axis], _ = at.Sub(at, turns.Mul(turns, size)).Float32()
		if exact(p[axis]).Cmp(lo.Add(lo, size)) >= 0 {
			p[axis] = o.lo[axis]
		}
	}
	return p
}

// near lists the points within r, by row.
func (o *oracle) near(query [3]float32, r float32) (found []neighbour) {
	query = o.wrap(query)
	for row, p := range o.wrapped {
		n := neighbour{Row: int32(row)}
		for axis, w := range o.size {
			d := p[axis] - query[axis]
			if w != 0 && d > w/2 {
				d -= w
			} else if w != 0 && d < -w/2 {
				d += w
			}
			n.Offset[axis], n.D2 = d, n.D2+float32(d*d)
		}
		reach := r
		if o.radii != nil {
			reach += o.radii[row]
		}
		if n.D2 <= reach*reach {
			found = append(found, n)
		}
	}
	return found
}

// scene draws worlds and queries that are hard on an index.
type scene struct {
	*rand.Rand
	oracle
	side  float32 // The usual spread of points.
	shift float32
	kind  int
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// newScene returns a world of about n points, and then those of extra that are finite.
func newScene(seed uint64, n int, extra []float32) *scene {
	s := &scene{Rand: rand.New(rand.NewPCG(seed, 1))}
	s.dims, s.kind = 2+s.IntN(2), s.IntN(8)
	s.radius = pick[float32](s.Rand, 1, 1, 0.3, 10, 0.05, 1e-7, 1e9, 0x1p-60, 0x1p55)
	s.side = s.radius * pick[float32](s.Rand, 0.5, 1, 2, 3.7, 7, 10.5, 30)
	s.shift = s.side * pick[float32](s.Rand, 0, 0, -0.5, -3, 20)
	for axis, wraps := 0, s.IntN(4); axis < s.dims; axis++ {
		if wraps == 0 || wraps == 1 && s.IntN(2) == 0 {
			s.lo[axis], s.size[axis] = pick(s.Rand, 0, min(max(s.shift, -0x1p60), 0x1p60)), max(s.side, 0x1p-60)
		}
	}
	for range n {
		s.add(s.position())
	}
	for ; len(extra) >= s.dims; extra = extra[s.dims:] {
		var p [3]float32
		if copy(p[:s.dims], extra); (p[0]-p[0])+(p[1]-p[1])+(p[2]-p[2]) == 0 {
			s.add(p)
		}
	}
	return s
}

// nudge moves a value by up to two floats.
func (s *scene) nudge(v float32) float32 {
	for range s.IntN(3) {
		v = math.Nextafter32(v, pick[float32](s.Rand, -math.MaxFloat32, math.MaxFloat32))
	}
	return v
}

// wild returns any finite value, with all exponents alike.
func (s *scene) wild() float32 {
	return math.Float32frombits(s.Uint32N(0x7f800000) | s.Uint32()&(1<<31))
}

func (s *scene) position() (p [3]float32) {
	along, clump, outlier := s.Float32(), float32(s.IntN(4)), s.IntN(25) == 0
	for axis := range s.dims {
		v := s.Float32() * s.side
		switch s.kind {
		case 0: // On and beside the edges of bins.
			v = s.nudge(float32(int(v/s.radius*2)) * s.radius / 2)
		case 1:
			if outlier {
				v = pick(s.Rand, v, s.wild(), v*3-s.side)
			}
		case 2:
			v += clump * s.side * float32(10+50*axis)
		case 3: // A diagonal.
			v = v/16 + along*s.side*20
		case 4:
			v = pick(s.Rand, s.wild(), v)
		case 5: // Sparse.
			v *= 12
		}
		if p[axis] = v + s.shift; p[axis]-p[axis] != 0 {
			p[axis] = 0
		}
	}
	return p
}

// query returns a radius, and a position that is often at just that distance from a point.
func (s *scene) query() (at [3]float32, r float32) {
	r = s.radius
	if s.IntN(3) == 0 {
		r = pick(s.Rand, 0, r/3, r*2.5, r*9, s.side/2, s.side, max(s.wild(), 0), 0x1p64)
	}
	if len(s.points) == 0 || s.IntN(4) == 0 {
		return s.position(), r
	}
	at = pick(s.Rand, s.points...)
	if axis := s.IntN(s.dims); s.IntN(2) == 0 {
		if v := at[axis] + pick(s.Rand, r, -r); v-v == 0 {
			at[axis] = s.nudge(v)
		}
	}
	return at, r
}
