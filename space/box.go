package space

import (
	"fmt"
	"math"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/internal/periodic"
	"github.com/shoal/shoal/rng"
)

// Float is the type of a continuous space's coordinates.
type Float interface{ float32 | float64 }

// Vec is a position or a size. In 2D, Z is 0.
type Vec[F Float] struct{ X, Y, Z F }

// Offset is the way from one position to another, and its squared length, (DX² + DY²) + DZ², with each operation rounded.
type Offset[F Float] struct{ DX, DY, DZ, D2 F }

// box is the geometry of a continuous space.
type box[F Float] struct {
	size     Vec[F]
	half     Vec[F] // The longest offset that is not wrapped.
	periodic bool
}

const minSide, maxSide = 0x1p-40, 0x1p60

func newBox[F Float](size Vec[F], wraps bool) (box[F], error) {
	valid := func(side F) bool { return side >= minSide && side <= maxSide }
	if !valid(size.X) || !valid(size.Y) || !valid(size.Z) && size.Z != 0 {
		return box[F]{}, fmt.Errorf("%w: a box of %v: want sides in [2^-40, 2^60], and a Z of 0 for 2D", ErrSize, size)
	}
	b := box[F]{size: size, half: Vec[F]{size.X / 2, size.Y / 2, size.Z / 2}, periodic: wraps}
	if inf := F(math.Inf(1)); !wraps {
		b.half = Vec[F]{inf, inf, inf}
	}
	return b, nil
}

// Size returns the sides of the box.
func (b *box[F]) Size() Vec[F] { return b.size }

// interior reports whether a position is valid as it stands, and on no upper face.
func (b *box[F]) interior(at Vec[F]) bool {
	return at.X >= 0 && at.X < b.size.X && at.Y >= 0 && at.Y < b.size.Y && (at.Z == 0 || at.Z > 0 && at.Z < b.size.Z)
}

// Wrap returns the position in the box that stands for at. In a periodic box that is its exact remainder, with the upper
// edge taken as the lower. In any other it is the nearest point. A coordinate that is not finite is left as it is.
func (b *box[F]) Wrap(at Vec[F]) Vec[F] {
	if b.interior(at) {
		return at
	}
	return Vec[F]{b.wrap(at.X, b.size.X), b.wrap(at.Y, b.size.Y), b.wrap(at.Z, b.size.Z)}
}

func (b *box[F]) wrap(v, side F) F {
	switch {
	case v >= 0 && v < side || !finite(v):
		return v
	case !b.periodic || side == 0:
		return min(max(v, 0), side)
	case v < -side || v >= 2*side:
		v = F(math.Mod(float64(v), float64(side)))
	case v > 0:
		v -= side
	}
	if v < 0 {
		v += side
	}
	if v == side || v == 0 {
		return 0
	}
	return v
}

func finite[F Float](v F) bool { return math.Abs(float64(v)) <= math.MaxFloat64 }

// admit returns the position at which an agent given at is kept.
func (b *box[F]) admit(at Vec[F]) (Vec[F], error) {
	in, err := b.locate(at)
	if err == nil && !b.periodic && in != at {
		err = fmt.Errorf("%w: %v is outside a box of %v", ErrPosition, at, b.size)
	}
	return in, err
}

// locate is Wrap, but fails for what is no position.
func (b *box[F]) locate(at Vec[F]) (Vec[F], error) {
	if err := asm.CheckThread(); err != nil {
		return at, err
	}
	switch {
	case !finite(at.X) || !finite(at.Y) || !finite(at.Z):
		return at, fmt.Errorf("%w: %v is not finite", ErrPosition, at)
	case b.size.Z == 0 && at.Z != 0:
		return at, fmt.Errorf("%w: %v has a Z, in a 2D space", ErrPosition, at)
	}
	return b.Wrap(at), nil
}

// Offset returns the shortest way from one position to another. They may lie outside the box.
func (b *box[F]) Offset(from, to Vec[F]) Offset[F] {
	return offsetOf(
		shortest(to.X-from.X, b.half.X, b.size.X),
		shortest(to.Y-from.Y, b.half.Y, b.size.Y),
		shortest(to.Z-from.Z, b.half.Z, b.size.Z),
	)
}

// shortest takes a difference of any size the shorter way round.
func shortest[F Float](d, half, side F) F {
	if (d > 2*half || d < -2*half) && side > 0 {
		d = F(math.Mod(float64(d), float64(side)))
	}
	return periodic.Shorter(d, half, side)
}

func offsetOf[F Float](dx, dy, dz F) Offset[F] {
	return Offset[F]{dx, dy, dz, F(dx*dx) + F(dy*dy) + F(dz*dz)} //nolint:unconvert // The conversions keep the products from fusing with the sums.
}

// Random draws a position in the box, uniformly.
func (b *box[F]) Random(r *rng.Stream) Vec[F] {
	draw := func(side F) F { return F(r.Float64() * float64(side)) }
	at := Vec[F]{X: draw(b.size.X), Y: draw(b.size.Y)}
	if b.size.Z != 0 {
		at.Z = draw(b.size.Z)
	}
	return b.Wrap(at)
}
