// Package kerneltest checks vector code against plain Go, at each length and alignment, with slices against guard pages.
//
//   - Run a check at every length and alignment: [Sweep].
//   - Run it at one length, as in a fuzz target: [Run].
//   - Put a slice against a guard page: [Input], [Copy], [Buffer].
//   - Make test data: [Awkward].
//   - Compare bit for bit: [Equal], [Show].
//
// An element must be a number, a bool, or a struct or array of those. Guard pages need mmap. On a system without it, stray
// writes are still caught, but stray reads are not.
package kerneltest
