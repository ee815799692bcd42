package layout

import "unsafe"

// Extract copies the leaf out of n consecutive structs, each of the given size, into a column.
func (l Leaf) Extract(column, structs unsafe.Pointer, size uintptr, n int) {
	if n > 0 {
		MoverOf(l.Type.Size()).Copy(Strided{column, l.Type.Size()}, Strided{unsafe.Add(structs, l.Offset), size}, n)
	}
}

// Inject is the reverse of [Leaf.Extract].
func (l Leaf) Inject(structs, column unsafe.Pointer, size uintptr, n int) {
	if n > 0 {
		MoverOf(l.Type.Size()).Copy(Strided{unsafe.Add(structs, l.Offset), size}, Strided{column, l.Type.Size()}, n)
	}
}

// Gather copies the given rows of the leaf's column to consecutive places in dst.
func (l Leaf) Gather(dst, column unsafe.Pointer, rows []int32) {
	MoverOf(l.Type.Size()).Gather(dst, Strided{column, l.Type.Size()}, rows)
}
