package step

import "unsafe"

// strided locates one number in each row.
type strided struct {
	base   unsafe.Pointer
	stride uintptr
}

func (s strided) at(row int) unsafe.Pointer { return unsafe.Add(s.base, uintptr(row)*s.stride) }

func (s strided) from(row int) strided { return strided{s.at(row), s.stride} }

// mover copies numbers of one size between layouts.
type mover interface {
	copy(dst, src strided, n int)
	gather(dst unsafe.Pointer, src strided, rows []int32)
	scatter(dst strided, src unsafe.Pointer, rows []int32)
}

func moverOf(size uintptr) mover {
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

func (moves[T]) copy(dst, src strided, n int) {
	for i := range n {
		*(*T)(dst.at(i)) = *(*T)(src.at(i))
	}
}

func (moves[T]) gather(dst unsafe.Pointer, src strided, rows []int32) {
	out := unsafe.Slice((*T)(dst), len(rows))
	for i, row := range rows {
		out[i] = *(*T)(src.at(int(row)))
	}
}

func (moves[T]) scatter(dst strided, src unsafe.Pointer, rows []int32) {
	in := unsafe.Slice((*T)(src), len(rows))
	for i, row := range rows {
		*(*T)(dst.at(int(row))) = in[i]
	}
}
