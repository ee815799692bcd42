// Package asm picks the instruction set, and holds what assembly and Go share: the hand-scheduled routines with their
// portable twins, and the memory layouts that compiled kernels work on.
//
// Programs need only [Active], [Supported] and [Err]. SHOAL_ISA=portable|avx2|avx512 overrides the choice, and the
// purego build tag removes all assembly.
package asm
