package layout

import "unsafe"

// Strided locates one number in each row.
type Strided struct {
	Base   unsafe.Pointer
	Stride uintptr
}

// At returns the address of a row's number.
func (s Strided) At(row int) unsafe.Pointer { return unsafe.Add(s.Base, uintptr(row)*s.Stride) }

// From returns the numbers from a row on.
func (s Strided) From(row int) Strided { return Strided{s.At(row), s.Stride} }

// Mover copies numbers of one size between layouts.
type Mover interface {
	Copy(dst, src Strided, n int)
	Gather(dst unsafe.Pointer, src Strided, rows []int32)
	Scatter(dst Strided, src unsafe.Pointer, rows []int32)
}

// MoverOf returns the mover for numbers of that many bytes.
func MoverOf(size uintptr) Mover {
	switch size {
	case 1:
		return moves[uint8]{}
	case 2:
		return moves[uint16]{}
	case 4:
		return moves[uint32]{}
	case 8:
		return moves[uint64]{}
	default:
		return moves[[2]uint64]{}
	}
}

type moves[T uint8 | uint16 | uint32 | uint64 | [2]uint64] struct{}

func (moves[T]) Copy(dst, src Strided, n int) {
	for i := range n {
		*(*T)(dst.At(i)) = *(*T)(src.At(i))
	}
}

func (moves[T]) Gather(dst unsafe.Pointer, src Strided, rows []int32) {
	out := unsafe.Slice((*T)(dst), len(rows))
	for i, row := range rows {
		out[i] = *(*T)(src.At(int(row)))
	}
}

func (moves[T]) Scatter(dst Strided, src unsafe.Pointer, rows []int32) {
	in := unsafe.Slice((*T)(src), len(rows))
	for i, row := range rows {
		*(*T)(dst.At(int(row))) = in[i]
	}
}
