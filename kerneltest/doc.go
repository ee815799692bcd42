// Package kerneltest checks vector code against its Go twin. It serves shoal's own tests and those that shoalgen writes.
//
//	Run a check at every length and alignment    Sweep
//	Run it at one length, as in a fuzz target    Run
//	Put a slice against a guard page             Input, Copy, Buffer
//	Make test data                               Awkward, FromBytes
//	Dirty the vector registers                   Soil
//	Compare bit for bit                          Equal, Same, Show
//
// Element types must be flat: numbers, bools, and structs and arrays of those. Guard pages need mmap. Elsewhere, stray
// writes are still caught, but not stray reads.
package kerneltest
