// Package countsort finds the permutation that sorts small keys stably, and applies it to columns.
package countsort

import "github.com/shoal/shoal/internal/routines"

// Sort sets order[i] to the place in keys of the i-th in sorted order, and starts[key] to where that key starts in order.
// Order is as long as keys, and every key is below len(starts).
func Sort(order, starts, keys []int32) {
	clear(starts)
	count(starts, keys)
	routines.Accumulate(starts, 0)
	place(order, starts, keys)
}

func count(counts, keys []int32) {
	for ; len(keys) >= 4; keys = keys[4:] {
		counts[keys[0]]++
		counts[keys[1]]++
		counts[keys[2]]++
		counts[keys[3]]++
	}
	for _, key := range keys {
		counts[key]++
	}
}

// place fills each key's part of order from its end, which turns where the key ends into where it starts.
func place(order, ends, keys []int32) {
	for i := len(keys) - 1; i >= 0; i-- {
		end := &ends[keys[i]]
		at := *end - 1
		*end, order[at] = at, int32(i)
	}
}

// Gather sets to[i] to from[order[i]]. It works in place if order is ascending.
func Gather[T any](to, from []T, order []int32) {
	to = to[:len(order)]
	i := 0
	for ; i+4 <= len(order); i += 4 {
		at, next := (*[4]int32)(order[i:i+4]), (*[4]T)(to[i:i+4])
		next[0], next[1], next[2], next[3] = from[at[0]], from[at[1]], from[at[2]], from[at[3]]
	}
	for ; i < len(order); i++ {
		to[i] = from[order[i]]
	}
}

// Scatter undoes [Gather]: it sets to[order[i]] to from[i].
func Scatter[T any](to, from []T, order []int32) {
	from = from[:len(order)]
	for i, at := range order {
		to[at] = from[i]
	}
}
