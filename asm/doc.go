// Package asm picks the instruction set that shoal's assembly runs on, and holds the errors that compiled code returns.
//
//   - To see which one is in use: [Active]. [Supported] lists those that the CPU has.
//   - To choose another: set SHOAL_ISA to portable, avx2 or avx512. [Err] reports a choice that cannot be honoured.
//   - To compare them in a test or a benchmark: [Use].
//   - To build with no assembly at all: pass the build tag purego.
//   - To tell why compiled code refused to run: [ErrStale], [ErrLength] and [ErrOverlap].
//   - To see whether a C library has changed how this thread computes with floats: [CheckThread].
package asm
