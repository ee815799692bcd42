package layout

import (
	"encoding/binary"
	"math/bits"
	"unsafe"
)

// NextFlagged returns the first row, from that one on, whose flag is set, or len(flags). It passes over unset flags
// eight at a time.
//
// It is no iterator, because Go would not inline one into generic code for a package that does not import this one,
// and the loop would then allocate.
func NextFlagged(flags []bool, row int) int {
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(flags))), len(flags))
	for ; row+8 <= len(bytes); row += 8 {
		if word := binary.LittleEndian.Uint64(bytes[row:]); word != 0 {
			return row + bits.TrailingZeros64(word)/8
		}
	}
	for row < len(flags) && !flags[row] {
		row++
	}
	return row
}
