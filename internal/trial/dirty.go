package trial

// Dirty leaves a pattern in the vector registers, and in the stack below its caller. Call it just before assembly, which
// would otherwise find zeros there, or the right values from its last call, and could come to rely on that.
func Dirty() {
	const x = -0x1.5a5a5a5a5a5a5p99
	fillStack()
	fillAVX512Registers()
	receive(x, x, x, x, x, x, x, x, x, x, x, x, x, x, x)
}

// receive has as many arguments as Go passes in vector registers on amd64.
//
//go:noinline
func receive(_, _, _, _, _, _, _, _, _, _, _, _, _, _, _ float64) {}

// fillStack has a frame that is larger than a column function's.
//
//go:noinline
func fillStack() {
	var frame [4096]byte
	Fill(frame[:], 0xA5)
}

// Fill sets each byte of memory.
//
//go:noinline
func Fill(memory []byte, value byte) {
	for done := copy(memory, []byte{value}); done < len(memory); done *= 2 {
		copy(memory[done:], memory[:done])
	}
}
