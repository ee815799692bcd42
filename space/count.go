package space

import (
	"encoding/binary"
	"unsafe"
)

// wordSize is the number of bytes that countBytes reads at once. A grid's values go on that far past its last cell.
const wordSize = 8

// Count returns how many of the cells that [Grid.Rows] covers show v. It is fastest for a V of one byte in 2D.
func Count[V comparable](g *Grid[V], c Cell, r int, v V) int {
	if unsafe.Sizeof(v) == 1 && uint(r) < wordSize/2 && g.size.Z == 1 && g.holds(c) {
		x, y, width, height := int(c.X), int(c.Y), int(g.size.X), int(g.size.Y)
		left, top := max(x-r, 0), max(y-r, 0)
		columns, rows := min(x+r+1, width)-left, min(y+r+1, height)-top
		if !g.periodic || columns+rows == 4*r+2 {
			return countBytes(unsafe.Pointer(&g.values[top*width+left]), width, columns, rows, *(*byte)(unsafe.Pointer(&v)))
		}
	}
	return countCells(g, c, r, v)
}

func countCells[V comparable](g *Grid[V], c Cell, r int, v V) (n int) {
	for row := range g.Rows(c, r) {
		for _, shown := range row {
			if shown == v {
				n++
			}
		}
	}
	return n
}

// countBytes counts v in a block of up to 7 by 7 bytes, a row at a time.
func countBytes(corner unsafe.Pointer, stride, columns, rows int, v byte) int {
	const ones = 0x0101010101010101
	wanted, high := uint64(v)*ones, uint64(ones<<7)>>(uint(64-8*columns)&63)
	low := high - high>>7
	var others uint64 // For each column, in its byte.
	for at, end := 0, rows*stride; at < end; at += stride {
		differ := binary.LittleEndian.Uint64((*[wordSize]byte)(unsafe.Add(corner, at))[:]) ^ wanted
		others += (differ&low + low | differ) & high >> 7
	}
	return columns*rows - int(others*ones>>56)
}
