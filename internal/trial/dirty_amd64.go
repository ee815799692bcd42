//go:build !purego

package trial

import "github.com/shoal/shoal/asm"

// fillAVX512Registers reaches the registers that Go code never writes.
func fillAVX512Registers() {
	if asm.Active() == asm.AVX512 {
		fillUpperRegisters()
	}
}

func fillUpperRegisters()
