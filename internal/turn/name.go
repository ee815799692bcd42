// Package turn holds what identifies one agent's turn in one step: the numbers that its draws and messages are keyed on.
package turn

import "hash/fnv"

// NameID returns the id of the step with that name. It depends on nothing else, so adding a step changes no other's draws.
func NameID(name string) uint64 {
	h := fnv.New64a()
	h.Write([]byte(name))
	return h.Sum64()
}
