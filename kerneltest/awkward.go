package kerneltest

import (
	"math"
	"math/rand/v2"
	"reflect"
	"unsafe"

	"github.com/shoal/shoal/internal/flat"
)

// Awkward returns n random values. Most numbers in them are of everyday size. The rest are arbitrary bits, and the
// values that break vector code: NaN, infinities, both zeros, subnormals, halves, and the ends of each type's range.
func Awkward[T any](r *rand.Rand, n int) []T {
	values, parts := make([]T, n), flat.Scalars(reflect.TypeFor[T]())
	for i := range values {
		for _, s := range parts {
			s.Store(s.In(unsafe.Pointer(&values[i])), awkwardBits(s, r))
		}
	}
	return values
}

func awkwardBits(s flat.Scalar, r *rand.Rand) uint64 {
	const arbitrary, special = 0, 1
	class := r.IntN(8)
	if class == arbitrary {
		return r.Uint64()
	}
	if s.Kind != reflect.Float32 && s.Kind != reflect.Float64 {
		if class == special {
			top := uint64(1) << (8*s.Size - 1)
			return [...]uint64{0, top, top - 1, math.MaxUint64}[r.IntN(4)]
		}
		return uint64(r.Int64N(24) - 4)
	}
	x := 10 * r.Float64()
	if class == special {
		specials := [...]float64{
			0, 0.5, 1, 2.5, 1 << 24, 1 << 31, 1 << 63, 0x1p-126, 0x1p-130,
			math.SmallestNonzeroFloat32, math.MaxFloat32, math.Inf(1), math.NaN(),
		}
		x = specials[r.IntN(len(specials))]
	}
	x = math.Copysign(x, r.Float64()-0.5)
	if s.Kind == reflect.Float32 {
		return uint64(math.Float32bits(float32(x)))
	}
	return math.Float64bits(x)
}
