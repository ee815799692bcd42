// Package engine measures layers, populations, spaces and seed runs, and the three one-at-a-time models beside versions of
// them in plain Go.
//
// The plain versions use no part of shoal. They are tight scalar loops: one PCG generator in place of a stream for each
// agent, no ids, no checks, no branch where a sum will do, and each data structure cut to its one model.
package engine
