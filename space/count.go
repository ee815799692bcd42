package space

import (
	"encoding/binary"
	"unsafe"
)

// Count returns how many of the cells that [Grid.Rows] covers show v. It is fastest for a V of one byte.
func Count[V comparable](g *Grid[V], c Cell, r int, v V) (n int) {
	if unsafe.Sizeof(v) == 1 && r >= 0 && r < 4 {
		shown := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(g.values))), len(g.values))
		if n, ok := g.countBytes(shown, c, int32(r), *(*byte)(unsafe.Pointer(&v))); ok {
			return n
		}
	}
	for row := range g.Rows(c, r) {
		for _, shown := range row {
			if shown == v {
				n++
			}
		}
	}
	return n
}

// countBytes compares a row at a time, as one word. It declines a square that is not all inside a 2D grid.
func (l *lattice) countBytes(shown []byte, c Cell, r int32, v byte) (n int, ok bool) {
	const ones = 0x0101010101010101
	if l.size.Z != 1 || c.Z != 0 || c.X < r || c.X >= l.size.X-r || c.Y < r || c.Y >= l.size.Y-r {
		return 0, false
	}
	width, at, last := int(l.size.X), int(l.index(Cell{c.X - r, c.Y - r, 0})), int(l.index(Cell{c.X - r, c.Y + r, 0}))
	if last+8 > len(shown) {
		return 0, false
	}
	var counts uint64 // For each column, in its byte.
	for ; at <= last; at += width {
		differ := binary.LittleEndian.Uint64(shown[at:]) ^ uint64(v)*ones
		counts += ^(differ&(0x7f*ones) + 0x7f*ones | differ) >> 7 & ones
	}
	counts <<= (56 - 16*uint(r)) & 63
	return int(counts * ones >> 56), true
}
