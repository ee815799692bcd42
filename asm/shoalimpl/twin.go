package shoalimpl

import (
	"fmt"
	"math"
	"unsafe"
)

// At returns element i of the array at base, unchecked. It is for portable twins, as is the rest of this file.
func At[T any](base unsafe.Pointer, i int) *T {
	return (*T)(unsafe.Add(base, uintptr(i)*unsafe.Sizeof(*new(T))))
}

// Truncate is uint32(int32(x)), with amd64's result on every CPU where x is out of range.
func Truncate[F float32 | float64](x F) uint32 {
	if x > math.MinInt32 && x < -math.MinInt32 {
		return uint32(int32(x))
	}
	return 1 << 31
}

// Min is the builtin, which a kernel's package may have shadowed.
func Min[T float32 | int32 | int](x, y T) T { return min(x, y) }

// Max is the builtin, which a kernel's package may have shadowed.
func Max[T float32 | int32](x, y T) T { return max(x, y) }

// FMA returns a·b + c, rounded once. The product is exact in float64, but the sum is not, and rounding it twice goes wrong
// if the first lands halfway between two float32s. So a sum that may have done so moves a step towards the true one.
func FMA(a, b, c float32) float32 {
	const belowHalfway = 1<<28 - 1
	product, addend := float64(a)*float64(b), float64(c)
	sum := product + addend
	if bits := math.Float64bits(sum); bits&belowHalfway == 0 {
		taken := sum - product
		switch outwards := ((product - (sum - taken)) + (addend - taken)) * sum; {
		case outwards > 0:
			sum = math.Float64frombits(bits + 1)
		case outwards < 0:
			sum = math.Float64frombits(bits - 1)
		}
	}
	return float32(sum)
}

// Fault is what a compiled kernel panics with.
type Fault struct {
	Place string // The file and line of the kernel's source.
	Text  string
}

func (f Fault) Error() string { return f.Place + ": " + f.Text }

// IndexFault returns the [Fault] for a bad index.
func IndexFault(place string, index, length uint32) Fault {
	return Fault{place, fmt.Sprintf("index out of range [%d] with length %d", int32(index), length)}
}

// Bit returns 1 for true and 0 for false.
func Bit[B ~bool](b B) uint32 {
	if b {
		return 1
	}
	return 0
}

// Join returns the number with those halves.
func Join(lo, hi uint32) uint64 { return uint64(lo) | uint64(hi)<<32 }

// Base returns the address of a slice's elements.
func Base[T any](s []T) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(s)) }

// SafePoint lets the scheduler and the garbage collector stop the goroutine, as calls of assembly do not.
//
//go:noinline
func SafePoint() { leaf() }

// leaf makes its caller check the stack, which is where a goroutine is stopped.
//
//go:noinline
func leaf() {}
