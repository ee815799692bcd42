package step

import (
	"encoding/binary"
	"iter"
	"math/bits"
	"unsafe"
)

// Flagged yields the rows whose flag is set, in ascending order. It passes over unset flags eight at a time.
func Flagged(flags []bool) iter.Seq[int] {
	return func(yield func(int) bool) {
		bytes := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(flags))), len(flags))
		for row := 0; row < len(bytes); row += 8 {
			var word uint64
			if rest := bytes[row:]; len(rest) >= 8 {
				word = binary.LittleEndian.Uint64(rest)
			} else {
				for i, b := range rest {
					word |= uint64(b) << (8 * i)
				}
			}
			for ; word != 0; word &= word - 1 {
				if !yield(row + bits.TrailingZeros64(word)/8) {
					return
				}
			}
		}
	}
}
