// Package engine measures layers, populations, spaces and seed runs, and the three one-at-a-time models beside versions of
// them in plain Go.
//
// The plain versions use no part of shoal. They are as fast as we could make them without assembly or unsafe: one PCG
// generator in place of a stream for each agent, no ids, no checks, and each data structure cut to its one model.
package engine
